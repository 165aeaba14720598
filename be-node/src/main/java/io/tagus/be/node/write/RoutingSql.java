package io.tagus.be.node.write;

import io.tagus.be.api.query.DuckDbSql;
import io.tagus.be.api.write.Routing;
import io.tagus.be.node.duck.Sql;
import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A {@link Routing} as SQL over a table's converted columns {@code c0, c1, ...}. */
final class RoutingSql {
    private final Routing routing;
    private final List<ColumnType> types;
    private final List<Long> tabletIds;

    RoutingSql(Routing routing, List<ColumnType> types) {
        this.routing = routing;
        this.types = types;
        this.tabletIds = routing.partitions().stream()
                .flatMap(partition -> partition.tabletIds().stream())
                .toList();
    }

    boolean isRandom() {
        return routing.hashColumns().isEmpty();
    }

    String hash() {
        return BucketSql.hash(
                routing.hashColumns().stream().map(column -> "c" + column).toList(),
                routing.hashColumns().stream().map(types::get).toList());
    }

    /**
     * The number of a row's tablet, for {@link #tabletId}.
     *
     * @param spread a column whose remainder picks the bucket
     * @param place SQL for the start of an error's message
     */
    String tabletNumber(String spread, String place) {
        return "coalesce(%s, %s)"
                .formatted(tabletNumberOrNull(spread), DuckDbSql.raise(ErrorCode.INVALID, refusal(place)));
    }

    /** Like {@link #tabletNumber}, but NULL for a row that no partition takes. */
    String tabletNumberOrNull(String spread) {
        StringBuilder cases = new StringBuilder();
        int first = 0;
        for (Routing.Partition partition : routing.partitions()) {
            int buckets = partition.tabletIds().size();
            String number = buckets == 0 ? "NULL" : first + " + " + spread + " % " + buckets;
            if (routing.partitions().size() == 1 && partition.rule() instanceof Routing.Any && buckets > 0) {
                return "(" + number + ")";
            }
            cases.append(" WHEN ")
                    .append(accepts(partition.rule()))
                    .append(" THEN ")
                    .append(number);
            first += buckets;
        }
        String found = cases.isEmpty() ? "NULL" : "CASE" + cases + " END";
        return "CAST(" + found + " AS BIGINT)";
    }

    /** The parts of the message for a row that no partition takes, as a list of SQL arguments. */
    String refusal(String place) {
        String tuple = routing.partitionColumns().isEmpty()
                ? "''"
                : "concat_ws(', ', %s)"
                        .formatted(Sql.list(
                                routing.partitionColumns(),
                                column -> "coalesce(left(CAST(c" + column + " AS VARCHAR), 60), 'NULL')"));
        String advice = routing.partitions().stream()
                        .anyMatch(partition -> partition.tabletIds().isEmpty())
                ? "') is in none of the partitions that the statement names'"
                : "'). Add a partition that holds it.'";
        return place + ", 'no partition for this tuple: (', " + tuple + ", " + advice;
    }

    long tabletId(long tabletNumber) {
        return tabletIds.get(Math.toIntExact(tabletNumber));
    }

    /** The reverse, in SQL. */
    String numberOf(String tabletId) {
        return "(list_position(%s, %s) - 1)".formatted(tabletIds, tabletId);
    }

    private String accepts(Routing.Rule rule) {
        if (rule instanceof Routing.Range range) {
            List<Object> upper = range.upper();
            String fromLower = atLeast(range.lower(), 0);
            return upper == null ? fromLower : fromLower + " AND NOT coalesce(" + atLeast(upper, 0) + ", false)";
        }
        return rule instanceof Routing.In in ? listed(in.tuples()) : "true";
    }

    /** Whether the tuple, from one column on, is at or above a bound. NULL stands for false. */
    private String atLeast(List<Object> bound, int from) {
        if (from == bound.size()) {
            return "true";
        }
        String literal = literal(bound.get(from), from);
        if (from == bound.size() - 1) {
            return column(from) + " >= " + literal;
        }
        return "(%1$s > %2$s OR %1$s = %2$s AND %3$s)".formatted(column(from), literal, atLeast(bound, from + 1));
    }

    private String listed(List<List<@Nullable Object>> tuples) {
        if (tuples.isEmpty()) {
            return "false";
        }
        if (routing.partitionColumns().size() == 1) {
            boolean listsNull = tuples.stream().map(tuple -> tuple.get(0)).anyMatch(Objects::isNull);
            return "%s IN (%s)%s"
                    .formatted(
                            column(0),
                            Sql.list(tuples, tuple -> literal(tuple.get(0), 0)),
                            listsNull ? " OR " + column(0) + " IS NULL" : "");
        }
        return tuples.stream()
                .map(tuple -> IntStream.range(0, tuple.size())
                        .mapToObj(i -> "(" + column(i) + " IS NOT DISTINCT FROM " + literal(tuple.get(i), i) + ")")
                        .collect(Collectors.joining(" AND ")))
                .collect(Collectors.joining(" OR "));
    }

    private String column(int inTuple) {
        return "c" + routing.partitionColumns().get(inTuple);
    }

    private String literal(@Nullable Object value, int inTuple) {
        return DuckDbSql.literal(value, types.get(routing.partitionColumns().get(inTuple)));
    }
}
