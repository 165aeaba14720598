package io.tagus.fe.catalog.data;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.catalog.property.TableProperties;
import java.util.List;
import java.util.Set;

/** Which replicas a change of a tablet's files reaches, and whether they are enough. */
public final class Quorum {
    private Quorum() {}

    /**
     * The table's {@code min_load_replica_num}, or else a majority of the replicas, counted across groups. One that is
     * bad, or is being cloned, has no vote, and one beyond the allocation raises no majority.
     *
     * <p>Less than a majority cannot fork a tablet: every write goes through the sequencer, and a replica that missed
     * one counts for no later one. A shared tablet's files are durable once they are written, so it needs none.
     */
    public static int of(CatalogState state, Tablet tablet) {
        if (tablet.shared()) {
            return 0;
        }
        int voters = (int) tablet.replicas().stream()
                .filter(replica -> !replica.isCloning() && !replica.isBad())
                .count();
        Partition partition = state.get(Partition.class, tablet.partitionId());
        Table table = state.get(Table.class, partition.tableId());
        int majority = Math.min(voters, partition.allocation().total()) / 2 + 1;
        return Math.max(
                1, Math.min(voters, TableProperties.minLoadReplicas(table).orElse(majority)));
    }

    /** The backends that would be complete afterwards: a replica that lacks older files gains nothing from new ones. */
    public static List<Long> reached(Tablet tablet, Set<Long> holders) {
        return tablet.completeBackendIds().stream().filter(holders::contains).toList();
    }

    /** The tablet's next version, if at least {@code needed} replicas reach it. The others fall behind. Those of a shared tablet all do reach it. */
    static Tablet advance(Tablet tablet, Contents next, Set<Long> holders, int needed) {
        List<Long> reached = tablet.shared() ? tablet.backendIds() : reached(tablet, holders);
        if (!tablet.shared() && reached.size() < needed) {
            throw ErrorCode.UNAVAILABLE.error(
                    "Tablet %s needs %s complete replicas to take the write, but only those on backends %s did. "
                            + "See SHOW REPLICA STATUS.",
                    tablet.id(), needed, reached);
        }
        long version = tablet.version() + 1;
        List<Tablet.Replica> replicas = tablet.replicas().stream()
                .map(replica -> reached.contains(replica.backendId()) ? replica.withVersion(version) : replica)
                .toList();
        return new Tablet(tablet.id(), tablet.partitionId(), version, replicas, next, false, tablet.shared());
    }
}
