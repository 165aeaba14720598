package io.tagus.fe.engine.statement.cluster;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.ColocationGroup;
import io.tagus.fe.catalog.model.Database;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.cluster.allocator.model.Health;
import io.tagus.fe.cluster.repair.Outlook;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.statement.show.Report;
import io.tagus.fe.engine.system.Columns;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** SHOW PROC '/colocation_group'. A group is stable while all its tablets are healthy. */
record ColocationReports(Outlook outlook) {
    Report groups(Execution execution) {
        CatalogState state = execution.state();
        Map<Long, Health> health = outlook.health(state);
        Report report = Report.of(Columns.of(
                "GroupId:int GroupName TableIds BucketsNum:int ReplicaAllocation DistCols IsStable ErrorMsg"));
        for (ColocationGroup group : state.colocationGroups()) {
            List<Table> tables = state.tablesOf(group);
            List<Long> unhealthy = tables.stream()
                    .flatMap(table -> state.storedPartitions(table).stream())
                    .flatMap(partition -> partition.tabletIds().stream())
                    .filter(id -> health.get(id) != Health.HEALTHY)
                    .toList();
            String database = group.isGlobal()
                    ? ""
                    : state.get(Database.class, group.databaseId()).name() + ".";
            String error = unhealthy.isEmpty()
                    ? ""
                    : "Tablet %s is %s. Tablets that are not healthy: %s"
                            .formatted(unhealthy.get(0), health.get(unhealthy.get(0)), unhealthy.size());
            report.add(
                    group.id(),
                    database + group.name(),
                    joined(tables.stream().map(Table::id).toList()),
                    group.buckets(),
                    group.allocation(),
                    joined(group.columnTypes()),
                    unhealthy.isEmpty(),
                    error);
        }
        return report.likeOn(1, true);
    }

    static Optional<Report> buckets(long groupId, Execution execution) {
        return execution.state().find(ColocationGroup.class, groupId).map(group -> {
            Report report = Report.of(Columns.of("BucketIndex:int BackendIds"));
            for (int bucket = 0; bucket < group.buckets(); bucket++) {
                report.add(
                        bucket,
                        joined(group.bucketMap().get(bucket).stream().sorted().toList()));
            }
            return report;
        });
    }

    private static String joined(List<?> items) {
        return items.stream().map(Object::toString).collect(Collectors.joining(", "));
    }
}
