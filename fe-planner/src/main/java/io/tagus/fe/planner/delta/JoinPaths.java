package io.tagus.fe.planner.delta;

import io.tagus.fe.planner.scan.Leaves;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** The shortest ways from one input of a product to the others, along its conditions. Equalities are tried first. */
final class JoinPaths {
    /** A table is cheap to join if the one that changed has this many times its rows. */
    private static final int CHEAP_RATIO = 20;

    private final Product product;
    private final List<RexNode> conjuncts;
    private final int start;
    /** For each input that can be reached, in order of distance, the inputs on the way to it. */
    private final Map<Integer, ImmutableBitSet> ways = new LinkedHashMap<>();

    JoinPaths(Product product, List<RexNode> conjuncts, int start) {
        this.product = product;
        this.conjuncts = conjuncts;
        this.start = start;
        ways.put(start, ImmutableBitSet.of(start));
        explore(conjuncts.stream()
                .filter(conjunct -> conjunct.isA(SqlKind.EQUALS) || conjunct.isA(SqlKind.IS_NOT_DISTINCT_FROM))
                .toList());
        explore(conjuncts);
    }

    /** The column that equals a given one and is nearest to the start. */
    RexNode nearest(int place) {
        List<Integer> order = List.copyOf(ways.keySet());
        return Exprs.equivalents(product.field(place), conjuncts).stream()
                .filter(column -> order.contains(product.inputsOf(column).nextSetBit(0)))
                .min(Comparator.comparing(
                        column -> order.indexOf(product.inputsOf(column).nextSetBit(0))))
                .orElseThrow(Unbounded::new);
    }

    ImmutableBitSet inputsToReach(List<RexNode> keys) {
        ImmutableBitSet inputs = ImmutableBitSet.of(start);
        for (int place : Exprs.columns(keys)) {
            inputs = inputs.union(Objects.requireNonNull(ways.get(product.inputOf(place))));
        }
        return inputs;
    }

    /** The small, unchanged tables that have conditions of their own, with those on the way to them if they are such too. */
    ImmutableBitSet cheapFilters() {
        long changed = Leaves.of(product.inputs().get(start), Source.class).stream()
                .mapToLong(Source::rows)
                .sum();
        IntPredicate cheap = input -> input == start
                || (product.inputs().get(input) instanceof Source table
                        && !Source.changes(table)
                        && table.rows() * CHEAP_RATIO <= changed);
        return ImmutableBitSet.union(conjuncts.stream()
                .map(product::inputsOf)
                .filter(inputs -> inputs.cardinality() == 1)
                .flatMap(inputs -> Stream.ofNullable(ways.get(inputs.nextSetBit(0))))
                .filter(way -> way.asList().stream().allMatch(cheap::test))
                .toList());
    }

    private void explore(List<RexNode> edges) {
        Deque<Integer> queue = new ArrayDeque<>(ways.keySet());
        while (!queue.isEmpty()) {
            int input = queue.remove();
            for (RexNode edge : edges) {
                ImmutableBitSet ends = product.inputsOf(edge);
                for (int next : ends.get(input) ? ends : ImmutableBitSet.of()) {
                    if (ways.putIfAbsent(
                                    next,
                                    Objects.requireNonNull(ways.get(input)).union(ends))
                            == null) {
                        queue.add(next);
                    }
                }
            }
        }
    }
}
