package io.tagus.fe.engine.statement.show;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.change.Partitions;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.catalog.stream.MaterializedViews;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.system.Columns;
import io.tagus.fe.engine.system.ReplicaState;
import io.tagus.fe.engine.system.Size;
import io.tagus.fe.engine.system.SqlText;
import io.tagus.fe.engine.system.Visible;
import io.tagus.fe.parser.statement.Show;
import io.tagus.fe.planner.context.SystemTables;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The SHOW statements about partitions, tablets and replicas. They have Doris's columns, with -1 or NULL in those that
 * mean nothing here; a replica has no id apart from its tablet's and its backend's.
 */
public record PlacementListings(SystemTables systemTables, Cluster cluster) {
    private static final int NONE = -1;
    private static final String NORMAL = "NORMAL";

    public void register(Listings listings) {
        listings.register(Show.Kind.PARTITIONS, this::partitions);
        listings.register(Show.Kind.TEMPORARY_PARTITIONS, this::partitions);
        listings.register(Show.Kind.TABLETS, this::tablets);
        listings.register(Show.Kind.TABLET, PlacementListings::tablet);
        listings.register(Show.Kind.REPLICA_STATUS, this::replicaStatus);
        listings.register(Show.Kind.REPLICA_DISTRIBUTION, this::replicaDistribution);
    }

    private Report partitions(Show show, Execution execution) {
        Table table = table(show, execution);
        String keys = names(table, table.partitioning().fieldIds());
        String hashed = names(table, table.distribution().hashFieldIds());
        Report report = Report.of(Columns.of("""
                PartitionId:int PartitionName VisibleVersion:int VisibleVersionTime:time State PartitionKey Range
                DistributionKey Buckets:int ReplicationNum:int StorageMedium CooldownTime:time RemoteStoragePolicy
                LastConsistencyCheckTime:time DataSize IsInMemory ReplicaAllocation IsMutable SyncWithBaseTables
                UnsyncTables CommittedVersion:int RowCount:int"""));
        boolean isView = MaterializedViews.of(execution.state(), table).isPresent();
        for (Partition partition : execution.state().partitions(table, show.kind() == Show.Kind.TEMPORARY_PARTITIONS)) {
            Size size = Size.of(execution.state(), List.of(partition));
            report.add(
                    partition.id(),
                    partition.name(),
                    partition.version(),
                    size.updatedAt(execution.timeZone()),
                    NORMAL,
                    keys,
                    SqlText.bounds(partition.bounds()),
                    hashed.isEmpty() ? "RANDOM" : hashed,
                    partition.tabletIds().size(),
                    partition.allocation().total(),
                    table.properties().getOrDefault("storage_medium", "HDD").toUpperCase(Locale.ROOT),
                    null,
                    "",
                    null,
                    Amounts.bytes(size.bytes()),
                    false,
                    partition.allocation(),
                    true,
                    isView ? null : true,
                    null,
                    partition.version(),
                    size.rows());
        }
        return report.likeOn(1, false);
    }

    private Report tablets(Show show, Execution execution) {
        Report report = Report.of(Columns.of("""
                TabletId:int ReplicaId:int BackendId:int SchemaHash:int Version:int LstSuccessVersion:int
                LstFailedVersion:int LstFailedTime:time LocalDataSize:int RemoteDataSize:int RowCount:int State
                LstConsistencyCheckTime:time CheckVersion:int VersionCount:int QueryHits:int PathHash:int MetaUrl
                CompactionStatus CooldownReplicaId:int CooldownMetaId"""));
        for (ReplicaState replica : ReplicaState.of(execution.state(), cluster, selected(show, execution))) {
            Contents contents = replica.contents();
            long version = replica.replica().version();
            report.add(
                    replica.tablet().id(),
                    NONE,
                    replica.backendId(),
                    NONE,
                    version,
                    version,
                    failedVersion(replica),
                    null,
                    replica.tablet().hasLocalFiles() ? replica.bytes() : Long.valueOf(0),
                    replica.tablet().hasLocalFiles() ? Long.valueOf(0) : replica.bytes(),
                    contents == null ? null : contents.liveRows(),
                    state(replica),
                    null,
                    NONE,
                    segments(replica),
                    null,
                    NONE,
                    null,
                    null,
                    NONE,
                    null);
        }
        return report;
    }

    private static Report tablet(Show show, Execution execution) {
        CatalogState state = execution.state();
        long id = Long.parseLong(show.object().name());
        Partition partition = state.find(Tablet.class, id)
                .map(tablet -> state.get(Partition.class, tablet.partitionId()))
                .orElseThrow(() -> noSuchTablet(id));
        Table table = state.get(Table.class, partition.tableId());
        String database = state.databaseOf(table).name();
        if (!execution.access().canSee(database, table.name())) {
            throw noSuchTablet(id);
        }
        String detail = "SHOW TABLETS FROM %s.%s PARTITIONS (%s) WHERE TabletId = %s"
                .formatted(SqlText.name(database), SqlText.name(table.name()), SqlText.name(partition.name()), id);
        return Report.of(Columns.of("""
                        DbName TableName PartitionName IndexName DbId:int TableId:int PartitionId:int IndexId:int IsSync
                        Order:int DetailCmd"""))
                .add(
                        database,
                        table.name(),
                        partition.name(),
                        table.name(),
                        table.databaseId(),
                        table.id(),
                        partition.id(),
                        table.id(),
                        true,
                        partition.tabletIds().indexOf(id),
                        detail);
    }

    private Report replicaStatus(Show show, Execution execution) {
        Report report = Report.of(Columns.of("""
                TabletId:int ReplicaId:int BackendId:int Version:int LastFailedVersion:int LastSuccessVersion:int
                CommittedVersion:int SchemaHash:int VersionNum:int IsBad State Status"""));
        for (Partition partition : selected(show, execution)) {
            for (Tablet tablet : execution.state().tablets(partition)) {
                for (ReplicaState replica : ReplicaState.of(execution.state(), cluster, partition, tablet)) {
                    long version = replica.replica().version();
                    report.add(
                            tablet.id(),
                            NONE,
                            replica.backendId(),
                            version,
                            failedVersion(replica),
                            version,
                            tablet.version(),
                            NONE,
                            segments(replica),
                            replica.replica().isBad(),
                            state(replica),
                            replica.status());
                }
                for (int held = tablet.replicas().size();
                        held < partition.allocation().total();
                        held++) {
                    report.add(
                            tablet.id(),
                            NONE,
                            NONE,
                            NONE,
                            NONE,
                            NONE,
                            tablet.version(),
                            NONE,
                            null,
                            false,
                            null,
                            "MISSING");
                }
            }
        }
        return report;
    }

    private Report replicaDistribution(Show show, Execution execution) {
        List<ReplicaState> replicas = ReplicaState.of(execution.state(), cluster, selected(show, execution));
        Map<Long, Long> counts =
                replicas.stream().collect(Collectors.groupingBy(ReplicaState::backendId, Collectors.counting()));
        Report report = Report.of(Columns.of("BackendId:int ReplicaNum:int Graph Percent"));
        for (Node node : execution.state().nodes()) {
            long count = counts.getOrDefault(node.id(), 0L);
            report.add(node.id(), count, Amounts.bar(count, replicas.size()), Amounts.percent(count, replicas.size()));
        }
        return report;
    }

    private Table table(Show show, Execution execution) {
        return new Visible(execution.state(), execution.access(), systemTables)
                .table(execution.database(show.database()), show.object().name());
    }

    private List<Partition> selected(Show show, Execution execution) {
        return Partitions.named(execution.state(), table(show, execution), show.partitions());
    }

    private static String state(ReplicaState replica) {
        if (replica.replica().isCloning()) {
            return "CLONE";
        }
        return replica.replica().mark() == Tablet.Mark.DROP ? "DECOMMISSION" : NORMAL;
    }

    private static long failedVersion(ReplicaState replica) {
        return replica.contents() == null ? replica.tablet().version() : NONE;
    }

    private static @Nullable Integer segments(ReplicaState replica) {
        Contents contents = replica.contents();
        return contents == null ? null : contents.segments().size();
    }

    private static String names(Table table, List<Integer> fieldIds) {
        return table.schema().columnsOf(fieldIds).stream().map(Column::name).collect(Collectors.joining(", "));
    }

    private static TagusException noSuchTablet(long id) {
        return ErrorCode.INVALID.error(
                "Tablet %s does not exist, or access to its table is denied. SHOW TABLETS FROM a table lists its tablets.",
                id);
    }
}
