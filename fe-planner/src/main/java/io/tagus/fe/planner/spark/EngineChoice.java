package io.tagus.fe.planner.spark;

import io.tagus.be.api.file.Field;
import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.spark.SparkSql;
import io.tagus.fe.catalog.model.SparkResource;
import io.tagus.fe.catalog.rights.Groups;
import io.tagus.fe.planner.PrunedQuery;
import io.tagus.fe.planner.emit.SqlEmitter;
import io.tagus.fe.planner.fragment.Fragmenter;
import io.tagus.fe.planner.scan.InputScan;
import io.tagus.fe.planner.scan.Leaves;
import io.tagus.fe.planner.scan.TabletScan;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * Where a query runs, and why.
 *
 * @param spark null if the query stays on DuckDB
 */
public record EngineChoice(@Nullable OnSpark spark, String reason) {
    private static final long MEGABYTE = 1 << 20;

    /** The values of {@code execution_engine}. */
    public enum Wish {
        AUTO,
        DUCKDB,
        SPARK
    }

    /** @param fragment the whole query, in Spark's SQL */
    public record OnSpark(SparkResource resource, Fragment fragment) {}

    /**
     * Chooses anew for each statement, by the groups that its user has now.
     *
     * @param resources all of the cluster's; the first in the user's groups is taken
     * @param leastMegabytes the size of the files from which {@link Wish#AUTO} asks for Spark
     */
    public static EngineChoice of(
            PrunedQuery query, Wish wish, List<SparkResource> resources, Groups groups, long leastMegabytes) {
        if (wish == Wish.DUCKDB) {
            return duckDb("execution_engine is 'duckdb'");
        }
        if (query.scans().isEmpty()) {
            return duckDb("the query reads no table");
        }
        Optional<SparkResource> resource = resources.stream()
                .filter(known -> groups.contains(known.group()))
                .findFirst();
        if (resource.isEmpty()) {
            return duckDb("no Spark resource is in the user's resource tags (" + groups + ")");
        }
        String reason = "execution_engine is 'spark'";
        if (wish == Wish.AUTO) {
            long megabytes = bytes(query.scans()) / MEGABYTE;
            boolean isLarge = megabytes >= leastMegabytes;
            reason = "its files have %s MB, %s spark_min_scan_mb (%s)"
                    .formatted(megabytes, isLarge ? "at least" : "less than", leastMegabytes);
            if (!isLarge) {
                return duckDb(reason);
            }
        }
        return tried(query, resource.get(), reason);
    }

    /** The line of EXPLAIN. */
    public String line() {
        return "ENGINE " + (spark == null ? "DuckDB" : "Spark") + ": " + reason;
    }

    private static EngineChoice tried(PrunedQuery query, SparkResource resource, String reason) {
        Optional<String> obstacle = Leaves.of(query.rel()).stream()
                .flatMap(leaf -> obstacle(leaf).stream())
                .findFirst();
        if (obstacle.isPresent()) {
            return duckDb(obstacle.get());
        }
        try {
            Fragment fragment = Fragmenter.whole(query.rel(), new SqlEmitter(SparkDialect::new));
            return new EngineChoice(new OnSpark(resource, fragment), reason);
        } catch (Unfaithful e) {
            return duckDb(String.valueOf(e.getMessage()));
        }
    }

    /** Why Spark cannot read a leaf. */
    private static Optional<String> obstacle(RelNode leaf) {
        if (leaf instanceof InputScan rows) {
            return Optional.of("the rows of " + rows.name() + " are in no file");
        }
        if (!(leaf instanceof TabletScan scan)) {
            return Optional.empty();
        }
        if (scan.isChanges() || scan.slices().stream().anyMatch(slice -> slice.span() != null)) {
            return Optional.of("Spark does not read the changes or the past of " + scan.qualifiedName());
        }
        if (scan.remote().isEmpty() && !scan.slices().isEmpty()) {
            return Optional.of("the files of " + scan.qualifiedName() + " are on backends' disks");
        }
        return scan.columnsRead().stream()
                .map(scan.columns()::get)
                .filter(column -> !(column.field() instanceof Field.Stored) || !SparkSql.holds(column.type()))
                .map(column -> "Spark does not read the column %s.%s (%s)"
                        .formatted(scan.qualifiedName(), column.name(), column.type()))
                .findFirst();
    }

    /** Of the segments that are left after pruning, with all their columns, and once for each scan. */
    private static long bytes(List<TabletScan> scans) {
        return scans.stream()
                .flatMap(TabletScan::tablets)
                .flatMap(tablet -> tablet.contents().segments().stream())
                .mapToLong(segment -> segment.file().bytes())
                .sum();
    }

    private static EngineChoice duckDb(String reason) {
        return new EngineChoice(null, reason);
    }
}
