package io.tagus.fe.planner.pushdown;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.planner.types.Literals;
import io.tagus.fe.planner.types.Types;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Limit(Gather(a)) becomes Limit(Gather(Limit(a))). Each backend sends its first OFFSET + LIMIT rows, and only the
 * root skips any.
 */
final class TopN {
    private TopN() {}

    static Optional<Rows> apply(Sort sort, Rows input) {
        if (sort.fetch == null) {
            return Optional.empty();
        }
        RexNode count = Literals.of(
                sort.getCluster().getRexBuilder(), number(sort.fetch) + number(sort.offset), ColumnType.BIGINT);
        RelNode limited = input.isSpread()
                ? firstOfEach(input.rel(), input.reads(), sort.getCollation(), count)
                : limitGathers(input.rel(), sort.getCollation(), count);
        return Optional.of(Rows.onRoot(sort.copy(sort.getTraitSet(), List.of(limited)), sort));
    }

    /** Reaches the gathers under operators of the root that pass on every row, and the sort keys as they are. */
    private static RelNode limitGathers(RelNode node, RelCollation order, RexNode count) {
        if (node instanceof Gather gather) {
            return firstOfEach(gather.getInput(), gather.reads(), order, count);
        }
        if (node instanceof Project project && !project.containsOver()) {
            List<Integer> sources =
                    project.getProjects().stream().map(Equality::column).toList();
            if (order.getKeys().stream().allMatch(key -> sources.get(key) >= 0)) {
                Map<Integer, RelFieldCollation> keys = new LinkedHashMap<>();
                for (RelFieldCollation key : order.getFieldCollations()) {
                    int source = sources.get(key.getFieldIndex());
                    keys.putIfAbsent(source, key.withFieldIndex(source));
                }
                RelCollation below = RelCollations.of(List.copyOf(keys.values()));
                return project.copy(project.getTraitSet(), List.of(limitGathers(project.getInput(), below, count)));
            }
        }
        if (node instanceof Union union && union.all) {
            return union.copy(
                    union.getTraitSet(),
                    union.getInputs().stream()
                            .map(input -> sortsAlike(input, union, order) ? limitGathers(input, order, count) : input)
                            .toList());
        }
        return node;
    }

    private static RelNode firstOfEach(RelNode spread, Reads reads, RelCollation order, RexNode count) {
        return new Gather(LogicalSort.create(spread, order, null, count), reads);
    }

    private static boolean sortsAlike(RelNode input, Union union, RelCollation order) {
        List<ColumnType> before = Types.columns(input.getRowType());
        List<ColumnType> after = Types.columns(union.getRowType());
        return order.getKeys().stream()
                .allMatch(key -> before.get(key).kind() == after.get(key).kind()
                        && before.get(key).scale() == after.get(key).scale());
    }

    private static long number(@Nullable RexNode count) {
        return count == null ? 0 : ((Number) Objects.requireNonNull(Literals.value((RexLiteral) count))).longValue();
    }
}
