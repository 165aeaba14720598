package io.tagus.fe.planner;

import io.tagus.common.type.ColumnType;
import io.tagus.common.type.TypeKind;
import io.tagus.fe.planner.function.DecimalSql;
import io.tagus.fe.planner.scan.Leaves;
import io.tagus.fe.planner.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * Has the decimal products that are only summed computed in 64 bits, which is three times as fast as the 128 that their
 * types call for. One that does not fit fails the query. So this is done only beneath an operator that yields no row before
 * it has read all, where the query can still start again. Spread over backends, an aggregate is no such operator.
 */
final class NarrowProducts {
    /** With more, too few whole digits are left for it to be worth trying. */
    private static final int MOST_SCALE = 8;

    private boolean changed;

    private NarrowProducts() {}

    /** Empty if the query has no such product. */
    static Optional<RelNode> apply(RelNode query) {
        NarrowProducts products = new NarrowProducts();
        RelNode narrow = products.fromTop(query);
        return products.changed ? Optional.of(narrow) : Optional.empty();
    }

    private RelNode fromTop(RelNode node) {
        if (node instanceof Aggregate
                || (node instanceof Sort sort
                        && !sort.getCollation().getFieldCollations().isEmpty())) {
            return everywhere(node);
        }
        return node instanceof Project || node instanceof Filter || node instanceof Sort
                ? Leaves.rebuild(node, List.of(fromTop(node.getInput(0))), UnaryOperator.identity())
                : node;
    }

    private RelNode everywhere(RelNode node) {
        List<RelNode> inputs = node.getInputs().stream().map(this::everywhere).toList();
        if (node instanceof Aggregate aggregate && inputs.get(0) instanceof Project project) {
            inputs = List.of(summedBy(aggregate, project));
        }
        return Leaves.rebuild(node, inputs, this::everywhere);
    }

    private RelNode summedBy(Aggregate aggregate, Project project) {
        List<RexNode> values = new ArrayList<>(project.getProjects());
        for (int i = 0; i < values.size(); i++) {
            if (isOnlySummed(aggregate, i)) {
                values.set(i, narrow(values.get(i), project.getCluster().getRexBuilder()));
            }
        }
        if (IntStream.range(0, values.size())
                .allMatch(i -> values.get(i)
                        .getType()
                        .equals(project.getProjects().get(i).getType()))) {
            return project;
        }
        changed = true;
        return LogicalProject.create(
                project.getInput(), List.of(), values, project.getRowType().getFieldNames(), project.getVariablesSet());
    }

    /** A sum has the same type whatever the precision of its argument. */
    private static boolean isOnlySummed(Aggregate aggregate, int field) {
        return !aggregate.getGroupSet().get(field)
                && aggregate.getAggCallList().stream()
                        .allMatch(call -> !call.getCollation().getKeys().contains(field)
                                && (call.getAggregation().getKind() == SqlKind.SUM
                                        || !call.getArgList().contains(field)));
    }

    private static RexNode narrow(RexNode value, RexBuilder builder) {
        if (!value.isA(SqlKind.TIMES) || Types.of(value).kind() != TypeKind.DECIMAL) {
            return value;
        }
        RexCall product = (RexCall) value;
        ColumnType type = Types.of(product);
        List<RexNode> factors = product.getOperands().stream()
                .map(factor -> narrow(factor, builder))
                .toList();
        if (DecimalSql.isNarrow(type)
                || type.scale() > MOST_SCALE
                || type.scale()
                        != factors.stream()
                                .mapToInt(factor -> Types.of(factor).scale())
                                .sum()
                || !factors.stream().map(Types::of).allMatch(DecimalSql::isNarrow)) {
            return value;
        }
        ColumnType narrow = ColumnType.decimal(DecimalSql.NARROW_DIGITS, type.scale());
        return builder.makeCall(
                Types.toRel(builder.getTypeFactory(), narrow, product.getType().isNullable()),
                product.getOperator(),
                factors);
    }
}
