package io.tagus.fe.planner.delta;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.planner.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** Questions about expressions, and rewrites of them. */
final class Exprs {
    private Exprs() {}

    static List<Integer> range(int first, int count) {
        return IntStream.range(first, first + count).boxed().toList();
    }

    static ImmutableBitSet columns(RexNode expression) {
        return RelOptUtil.InputFinder.bits(expression);
    }

    static ImmutableBitSet columns(List<RexNode> expressions) {
        return RelOptUtil.InputFinder.bits(expressions, null);
    }

    static RexNode substitute(RexNode expression, IntFunction<RexNode> columns) {
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
                return columns.apply(column.getIndex());
            }
        });
    }

    static List<RexNode> substitute(List<RexNode> expressions, IntFunction<RexNode> columns) {
        return expressions.stream()
                .map(expression -> substitute(expression, columns))
                .toList();
    }

    /** Whether its value follows from its own row alone. */
    static boolean isPlain(RexNode expression) {
        return parts(List.of(expression), RexNode.class).stream()
                .noneMatch(part ->
                        part instanceof RexOver || part instanceof RexSubQuery || part instanceof RexDynamicParam);
    }

    /** The parts of a kind. It does not look into the queries of subqueries. */
    static <T extends RexNode> List<T> parts(List<RexNode> expressions, Class<T> kind) {
        List<T> found = new ArrayList<>();
        for (RexNode expression : expressions) {
            if (kind.isInstance(expression)) {
                found.add(kind.cast(expression));
            }
            if (expression instanceof RexCall call) {
                found.addAll(parts(call.getOperands(), kind));
            }
            if (expression instanceof RexOver over) {
                found.addAll(parts(over.getWindow().partitionKeys, kind));
                found.addAll(parts(
                        over.getWindow().orderKeys.stream().map(key -> key.left).toList(), kind));
            }
        }
        return found;
    }

    /** Those of one operator; a condition comes as its conjuncts. */
    static List<RexNode> of(RelNode node) {
        if (node instanceof Project project) {
            return project.getProjects();
        }
        if (node instanceof Filter filter) {
            return RelOptUtil.conjunctions(filter.getCondition());
        }
        return node instanceof Join join ? RelOptUtil.conjunctions(join.getCondition()) : List.of();
    }

    /** The operator and all that is under it, also in subqueries. */
    static List<RelNode> operators(RelNode node) {
        List<RelNode> all = new ArrayList<>(List.of(node));
        node.getInputs().forEach(input -> all.addAll(operators(input)));
        parts(of(node), RexSubQuery.class).forEach(subquery -> all.addAll(operators(subquery.rel)));
        return all;
    }

    /** What every window of a projection is partitioned by. */
    static List<RexNode> partitionKeys(Project project) {
        List<RexOver> windows = parts(project.getProjects(), RexOver.class);
        return windows.get(0).getWindow().partitionKeys.stream()
                .filter(key -> isPlain(key)
                        && windows.stream()
                                .allMatch(over -> over.getWindow().partitionKeys.contains(key)))
                .toList();
    }

    /** The places, among an aggregate's outputs, of the keys that every grouping set has. */
    static ImmutableBitSet commonKeys(Aggregate aggregate) {
        List<Integer> keys = aggregate.getGroupSet().asList();
        return ImmutableBitSet.of(range(0, keys.size()).stream()
                .filter(place -> aggregate.getGroupSets().stream().allMatch(set -> set.get(keys.get(place))))
                .toList());
    }

    /** The columns and outer columns that conditions make interchangeable with one, which is the first. */
    static List<RexNode> equivalents(RexNode column, List<RexNode> conjuncts) {
        List<RexNode> found = new ArrayList<>(List.of(column));
        for (int i = 0; i < found.size(); i++) {
            for (RexNode conjunct : conjuncts) {
                if (conjunct.isA(SqlKind.EQUALS) || conjunct.isA(SqlKind.IS_NOT_DISTINCT_FROM)) {
                    List<RexNode> sides = ((RexCall) conjunct).getOperands();
                    int side = sides.indexOf(found.get(i));
                    RexNode other = sides.get(side == 0 ? 1 : 0);
                    boolean simple = other instanceof RexInputRef || other instanceof RexDynamicParam;
                    if (side >= 0 && simple && haveSameValues(column, other) && !found.contains(other)) {
                        found.add(other);
                    }
                }
            }
        }
        return found;
    }

    /** Whether equal values of the two are alike to every function. That is not so of 0 and -0, or of two scales. */
    static boolean haveSameValues(RexNode a, RexNode b) {
        ColumnType first = Types.of(a);
        ColumnType second = Types.of(b);
        return first.kind().isText()
                ? second.kind().isText()
                : first.equals(second) && !first.kind().isFloatingPoint();
    }
}
