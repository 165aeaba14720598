package io.tagus.fe.engine.system;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.cluster.Cluster;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** One replica as the catalog and the heartbeats have it. */
public record ReplicaState(Partition partition, Tablet tablet, Tablet.Replica replica, Status status) {
    /** Whether a replica can serve, and if not, why. */
    public enum Status {
        OK,
        DEAD,
        BAD,
        CLONE,
        VERSION_ERROR
    }

    /** By partition, then by bucket. */
    public static List<ReplicaState> of(CatalogState state, Cluster cluster, List<Partition> partitions) {
        List<ReplicaState> replicas = new ArrayList<>();
        for (Partition partition : partitions) {
            for (Tablet tablet : state.tablets(partition)) {
                replicas.addAll(of(state, cluster, partition, tablet));
            }
        }
        return replicas;
    }

    /** A backend that has restarted since the catalog value was taken counts as dead. */
    public static List<ReplicaState> of(CatalogState state, Cluster cluster, Partition partition, Tablet tablet) {
        return of(id -> cluster.isAliveAsIn(state, id), partition, tablet);
    }

    /** Right only for a tablet of the current catalog: it does not see that a backend has restarted since. */
    public static List<ReplicaState> of(Cluster cluster, Partition partition, Tablet tablet) {
        return of(cluster::isAlive, partition, tablet);
    }

    private static List<ReplicaState> of(LongPredicate alive, Partition partition, Tablet tablet) {
        return tablet.replicas().stream()
                .map(replica -> new ReplicaState(partition, tablet, replica, status(alive, tablet, replica)))
                .toList();
    }

    public long backendId() {
        return replica.backendId();
    }

    /** The files that it holds; null if it lags, since the catalog lists only the current ones. */
    public @Nullable Contents contents() {
        return replica.version() == tablet.version() ? tablet.contents() : null;
    }

    public @Nullable Long bytes() {
        Contents contents = contents();
        return contents == null ? null : contents.bytes();
    }

    private static Status status(LongPredicate alive, Tablet tablet, Tablet.Replica replica) {
        if (!alive.test(replica.backendId())) {
            return Status.DEAD;
        }
        if (replica.isBad()) {
            return Status.BAD;
        }
        if (replica.isCloning()) {
            return Status.CLONE;
        }
        return replica.version() == tablet.version() ? Status.OK : Status.VERSION_ERROR;
    }
}
