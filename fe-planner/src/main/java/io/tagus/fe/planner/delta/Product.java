package io.tagus.fe.planner.delta;

import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Filters and inner joins as one set of inputs and conditions, since {@code FROM a, b, c WHERE ...} may name its tables
 * in any order. Columns are numbered across the inputs.
 */
record Product(List<RelNode> inputs, List<RexNode> conjuncts) {
    static boolean covers(RelNode node) {
        return node instanceof Filter || (node instanceof Join join && join.getJoinType() == JoinRelType.INNER);
    }

    /** Any other operator is a product of itself alone. */
    static Product of(RelNode node) {
        return covers(node) ? under(node) : new Product(List.of(node), List.of());
    }

    /** The inputs of a filter or a join, under its condition as if it were an inner one. */
    static Product under(RelNode node) {
        Product product = new Product(List.of(), List.of());
        for (RelNode input : node.getInputs()) {
            product = product.times(of(input));
        }
        return product.where(Exprs.of(node));
    }

    Product times(Product other) {
        Product both = new Product(
                Stream.concat(inputs.stream(), other.inputs.stream()).toList(), conjuncts);
        return both.where(Exprs.substitute(other.conjuncts, place -> both.field(place + width())));
    }

    Product where(List<RexNode> more) {
        return new Product(
                inputs, Stream.concat(conjuncts.stream(), more.stream()).toList());
    }

    int width() {
        return offset(inputs.size());
    }

    /** The place of an input's first column. */
    int offset(int input) {
        return inputs.subList(0, input).stream().mapToInt(Rows::width).sum();
    }

    int inputOf(int place) {
        int input = 0;
        while (offset(input + 1) <= place) {
            input++;
        }
        return input;
    }

    ImmutableBitSet inputsOf(RexNode expression) {
        return ImmutableBitSet.of(
                Exprs.columns(expression).asList().stream().map(this::inputOf).toList());
    }

    /** A column, as its own input numbers it. */
    RexNode local(int place) {
        int input = inputOf(place);
        return Rows.field(inputs.get(input), place - offset(input));
    }

    RexNode field(int place) {
        return new RexInputRef(place, local(place).getType());
    }

    /** Every combination of rows. DuckDB finds the join order from the filter above. */
    static RelNode crossed(List<RelNode> parts) {
        return parts.stream()
                .reduce((left, right) -> Rows.join(left, right, JoinRelType.INNER, List.of()))
                .orElseThrow();
    }
}
