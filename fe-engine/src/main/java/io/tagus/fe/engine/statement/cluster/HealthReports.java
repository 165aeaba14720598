package io.tagus.fe.engine.statement.cluster;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Database;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.cluster.allocator.model.Health;
import io.tagus.fe.cluster.repair.Outlook;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.statement.show.Report;
import io.tagus.fe.engine.system.Columns;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** SHOW PROC '/cluster_health/tablet_health': how many tablets are in each state, and which. */
record HealthReports(Outlook outlook) {
    private record Category(String name, BiPredicate<Tablet, Health> test) {
        static Category of(String name, Health state) {
            return new Category(name, (tablet, health) -> health == state);
        }

        /** A state of Doris's that no tablet can be in here. Scripts expect its column. */
        static Category absent(String name) {
            return new Category(name, (tablet, health) -> false);
        }

        List<Long> among(List<Tablet> tablets, Map<Long, Health> health) {
            return tablets.stream()
                    .filter(tablet -> test.test(tablet, Objects.requireNonNull(health.get(tablet.id()))))
                    .map(Tablet::id)
                    .toList();
        }
    }

    private static final List<Category> TROUBLES = List.of(
            Category.of("ReplicaMissing", Health.REPLICA_MISSING),
            Category.of("VersionIncomplete", Health.VERSION_INCOMPLETE),
            Category.of("ReplicaRelocating", Health.REPLICA_RELOCATING),
            Category.of("Redundant", Health.REDUNDANT),
            Category.absent("ReplicaMissingInCluster"),
            Category.of("ReplicaMissingForTag", Health.REPLICA_MISSING_FOR_TAG),
            Category.of("ForceRedundant", Health.FORCE_REDUNDANT),
            Category.of("ColocateMismatch", Health.COLOCATE_MISMATCH),
            Category.of("ColocateRedundant", Health.COLOCATE_REDUNDANT),
            Category.absent("NeedFurtherRepair"),
            Category.of("Unrecoverable", Health.UNRECOVERABLE),
            Category.absent("ReplicaCompactionTooSlow"),
            Category.absent("Inconsistent"),
            Category.absent("Oversize"),
            new Category(
                    "Cloning", (tablet, health) -> tablet.replicas().stream().anyMatch(Tablet.Replica::isCloning)));
    private static final List<Category> COUNTED = Stream.concat(
                    Stream.of(new Category("Tablet", (tablet, health) -> true), Category.of("Healthy", Health.HEALTHY)),
                    TROUBLES.stream())
            .toList();

    Report databases(Execution execution) {
        CatalogState state = execution.state();
        Map<Long, Health> health = outlook.health(state);
        Report report = Report.of(Columns.of("DbId DbName " + columns(COUNTED, "Num:int")));
        for (Database database : state.databases()) {
            report.add(counts(database.id(), database.name(), tablets(state, database), health));
        }
        report.add(counts("Total", state.databases().size(), state.tablets().toList(), health));
        return report.likeOn(1, true);
    }

    Optional<Report> database(long databaseId, Execution execution) {
        CatalogState state = execution.state();
        return state.find(Database.class, databaseId).map(database -> {
            Map<Long, Health> health = outlook.health(state);
            List<Tablet> tablets = tablets(state, database);
            Object[] ids = TROUBLES.stream()
                    .map(trouble -> trouble.among(tablets, health).toString())
                    .toArray();
            return Report.of(Columns.of(columns(TROUBLES, "Tablets"))).add(ids);
        });
    }

    private static Object[] counts(Object id, Object name, List<Tablet> tablets, Map<Long, Health> health) {
        List<Object> row = new ArrayList<>(List.of(id.toString(), name.toString()));
        COUNTED.forEach(category -> row.add(category.among(tablets, health).size()));
        return row.toArray();
    }

    private static String columns(List<Category> categories, String suffix) {
        return categories.stream().map(category -> category.name() + suffix).collect(Collectors.joining(" "));
    }

    private static List<Tablet> tablets(CatalogState state, Database database) {
        return state.ownedBy(database.id(), Table.class).stream()
                .flatMap(table -> state.storedPartitions(table).stream())
                .flatMap(partition -> state.tablets(partition).stream())
                .toList();
    }
}
