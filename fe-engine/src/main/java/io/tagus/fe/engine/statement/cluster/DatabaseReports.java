package io.tagus.fe.engine.statement.cluster;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Database;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.statement.show.Amounts;
import io.tagus.fe.engine.statement.show.Report;
import io.tagus.fe.engine.system.Columns;
import io.tagus.fe.engine.system.Size;
import java.util.List;
import java.util.Optional;

/** SHOW PROC '/dbs': the names behind the ids that other reports give. */
final class DatabaseReports {
    private DatabaseReports() {}

    static Report databases(Execution execution) {
        CatalogState state = execution.state();
        Report report = Report.of(Columns.of("DbId:int DbName TableNum:int Size"));
        for (Database database : state.databases()) {
            List<Table> tables = state.ownedBy(database.id(), Table.class);
            List<Partition> partitions = tables.stream()
                    .flatMap(table -> state.storedPartitions(table).stream())
                    .toList();
            report.add(database.id(), database.name(), tables.size(), size(state, partitions));
        }
        return report.likeOn(1, true);
    }

    static Optional<Report> tables(long databaseId, Execution execution) {
        CatalogState state = execution.state();
        return state.find(Database.class, databaseId).map(database -> {
            Report report = Report.of(Columns.of("TableId:int TableName PartitionNum:int ReplicaCount:int Size"));
            for (Table table : state.ownedBy(databaseId, Table.class)) {
                List<Partition> partitions = state.storedPartitions(table);
                int replicas = partitions.stream()
                        .flatMap(partition -> state.tablets(partition).stream())
                        .mapToInt(tablet -> tablet.replicas().size())
                        .sum();
                report.add(table.id(), table.name(), partitions.size(), replicas, size(state, partitions));
            }
            return report.likeOn(1, true);
        });
    }

    private static String size(CatalogState state, List<Partition> partitions) {
        return Amounts.bytes(Size.of(state, partitions).bytes());
    }
}
