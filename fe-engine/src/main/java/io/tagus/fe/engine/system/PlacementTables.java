package io.tagus.fe.engine.system;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.cluster.allocator.model.Pool;
import io.tagus.fe.engine.system.TableDeclarations.Rows;
import io.tagus.fe.planner.context.SystemTable.Reader;
import java.util.List;

/** The system tables about where data lives. */
record PlacementTables(TableDeclarations declarations, Cluster cluster) {
    void register() {
        declarations.add("partitions", """
                TABLE_CATALOG TABLE_SCHEMA TABLE_NAME PARTITION_NAME SUBPARTITION_NAME PARTITION_ORDINAL_POSITION:int
                SUBPARTITION_ORDINAL_POSITION:int PARTITION_METHOD SUBPARTITION_METHOD PARTITION_EXPRESSION
                SUBPARTITION_EXPRESSION PARTITION_DESCRIPTION TABLE_ROWS:int AVG_ROW_LENGTH:int DATA_LENGTH:int
                MAX_DATA_LENGTH:int INDEX_LENGTH:int DATA_FREE:int CREATE_TIME:time UPDATE_TIME:time CHECK_TIME:time
                CHECKSUM:int PARTITION_COMMENT NODEGROUP TABLESPACE_NAME""", this::partitions);
        declarations.add("replicas", """
                TABLE_SCHEMA TABLE_NAME PARTITION_NAME TABLET_ID:int BACKEND_ID:int RESOURCE_GROUP POOL STATUS
                VERSION:int DATA_SIZE:int""", this::replicas);
    }

    private void partitions(Reader reader, Rows rows) {
        for (Described described : declarations.visibleTo(reader).tables()) {
            described.table().ifPresent(table -> partitions(reader, described.database(), table, rows));
        }
    }

    private static void partitions(Reader reader, String database, Table table, Rows rows) {
        Table.Partitioning partitioning = table.partitioning();
        boolean partitioned = partitioning.kind() != Table.Partitioning.Kind.NONE;
        String columns = SqlText.names(table.schema().columnsOf(partitioning.fieldIds()));
        int position = 0;
        for (Partition partition : reader.state().storedPartitions(table)) {
            Size size = Size.of(reader.state(), List.of(partition));
            rows.add(
                    Described.CATALOG,
                    database,
                    table.name(),
                    partition.name(),
                    null,
                    ++position,
                    null,
                    partitioned ? partitioning.kind() : null,
                    null,
                    partitioned ? columns : null,
                    null,
                    partitioned ? SqlText.bounds(partition.bounds()) : null,
                    size.rows(),
                    size.bytesPerRow(),
                    size.bytes(),
                    null,
                    0,
                    0,
                    null,
                    size.updatedAt(reader.session().timeZone()),
                    null,
                    null,
                    "",
                    "",
                    null);
        }
    }

    private void replicas(Reader reader, Rows rows) {
        CatalogState state = reader.state();
        for (Described table : declarations.visibleTo(reader).tables()) {
            List<Partition> partitions = table.table().map(state::partitions).orElse(List.of());
            for (ReplicaState replica : ReplicaState.of(state, cluster, partitions)) {
                String group = state.find(Node.class, replica.backendId())
                        .map(Node::group)
                        .orElse(null);
                rows.add(
                        table.database(),
                        table.name(),
                        replica.partition().name(),
                        replica.tablet().id(),
                        replica.backendId(),
                        group,
                        Pool.of(replica.tablet()).name(),
                        replica.status(),
                        replica.replica().version(),
                        replica.bytes());
            }
        }
    }
}
