package io.tagus.fe.planner.prune;

import io.tagus.fe.planner.scan.Demand;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexVisitor;
import org.apache.calcite.rex.RexVisitorImpl;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Works out what an operator needs of its inputs, from what is needed of it. An unknown operator needs everything. */
public final class InputDemands {
    private static final Set<JoinRelType> KNOWN_JOINS = Set.of(
            JoinRelType.INNER,
            JoinRelType.LEFT,
            JoinRelType.RIGHT,
            JoinRelType.FULL,
            JoinRelType.SEMI,
            JoinRelType.ANTI);

    private InputDemands() {}

    /** One demand for each input. */
    public static List<Demand> of(RelNode node, Demand demand) {
        if (node instanceof Filter filter) {
            return List.of(ofFilter(filter, demand));
        }
        if (node instanceof Project project) {
            return List.of(ofProject(project, demand));
        }
        if (node instanceof Join join) {
            return ofJoin(join, demand);
        }
        if (node instanceof Aggregate aggregate) {
            return List.of(ofAggregate(aggregate, demand));
        }
        if (node instanceof Sort sort) {
            boolean keepsAll = sort.fetch == null && sort.offset == null;
            ImmutableBitSet keys = ImmutableBitSet.of(sort.getCollation().getKeys());
            return List.of(new Demand(
                    keepsAll ? demand.filters() : List.of(), demand.columns().union(keys)));
        }
        if (node instanceof SetOp set) {
            return set.getInputs().stream()
                    .map(input -> ofSetOperand(set, input, demand))
                    .toList();
        }
        return node.getInputs().stream().map(Demand::everything).toList();
    }

    private static Demand ofFilter(Filter filter, Demand demand) {
        List<RexNode> condition = List.of(filter.getCondition());
        return new Demand(
                implied(filter, concat(demand.filters(), condition), all(filter)),
                demand.columns().union(Expressions.columns(condition)));
    }

    private static Demand ofProject(Project project, Demand demand) {
        List<RexNode> outputs = project.getProjects();
        // A subquery may be run, and fail, even though nothing reads its value.
        List<RexNode> needed = all(project).asList().stream()
                .filter(place -> demand.columns().get(place) || !Expressions.isMovable(outputs.get(place)))
                .map(outputs::get)
                .toList();
        ImmutableBitSet columns = Expressions.columns(needed);
        ImmutableBitSet filterable = sharedWindowKeys(project);
        ImmutableBitSet plain = ImmutableBitSet.of(all(project).asList().stream()
                .filter(place ->
                        isPlain(outputs.get(place)) && filterable.contains(Expressions.columns(outputs.get(place))))
                .toList());
        List<RexNode> filters = implied(project, demand.filters(), plain).stream()
                .map(filter -> Expressions.substitute(filter, outputs::get))
                .toList();
        return new Demand(filters, columns);
    }

    /**
     * The input columns by which every window is partitioned; all of them if there is no window. A window function sees
     * rows that a later filter drops, so only whole window partitions may be left out.
     */
    private static ImmutableBitSet sharedWindowKeys(Project project) {
        BitSet shared = all(project.getInput()).toBitSet();
        RexVisitor<Void> windows = new RexVisitorImpl<>(true) {
            @Override
            public Void visitOver(RexOver over) {
                List<RexNode> keys = over.getWindow().partitionKeys.stream()
                        .filter(key -> key instanceof RexInputRef && !SqlTypeUtil.isApproximateNumeric(key.getType()))
                        .toList();
                shared.and(Expressions.columns(keys).toBitSet());
                return super.visitOver(over);
            }
        };
        windows.visitEach(project.getProjects());
        return ImmutableBitSet.fromBitSet(shared);
    }

    /** Only these are copied into filters, which could otherwise double in size at each projection. */
    private static boolean isPlain(RexNode output) {
        return output instanceof RexInputRef
                || output instanceof RexLiteral
                || (output.isA(SqlKind.CAST)
                        && isPlain(((RexCall) output).getOperands().get(0)));
    }

    private static List<Demand> ofJoin(Join join, Demand demand) {
        JoinRelType type = join.getJoinType();
        List<RexNode> on = RelOptUtil.conjunctions(join.getCondition());
        int leftCount = join.getLeft().getRowType().getFieldCount();
        int count = leftCount + join.getRight().getRowType().getFieldCount();
        if (!KNOWN_JOINS.contains(type)) {
            return join.getInputs().stream().map(Demand::everything).toList();
        }
        ImmutableBitSet columns = demand.columns().union(Expressions.columns(on));
        ImmutableBitSet leftSide = ImmutableBitSet.range(leftCount);
        ImmutableBitSet rightSide = ImmutableBitSet.range(leftCount, count);
        List<RexNode> left;
        List<RexNode> right;
        if (type == JoinRelType.INNER) {
            List<RexNode> filters = acrossEqualities(concat(demand.filters(), on), join);
            left = implied(join, filters, leftSide);
            right = implied(join, filters, rightSide);
        } else {
            // The join's condition does not narrow a side whose unmatched rows are kept.
            boolean keepsLeft = type.generatesNullsOnRight() || type == JoinRelType.ANTI;
            left = concat(
                    fromAbove(join, demand, leftSide, type.generatesNullsOnLeft()),
                    keepsLeft ? List.of() : implied(join, on, leftSide));
            right = concat(
                    fromAbove(join, demand, rightSide, type.generatesNullsOnRight()),
                    type.generatesNullsOnLeft() ? List.of() : implied(join, on, rightSide));
        }
        return List.of(side(join.getLeft(), 0, left, columns), side(join.getRight(), leftCount, right, columns));
    }

    /** Dropping a row of a side that is padded with NULLs may add a padded row, so the filter must fail that too. */
    private static List<RexNode> fromAbove(Join join, Demand demand, ImmutableBitSet side, boolean padded) {
        return implied(join, demand.filters(), side).stream()
                .filter(filter -> !padded || Strong.isNotTrue(filter, side))
                .toList();
    }

    /** With {@code a = b}, what holds of column a alone holds of b. */
    private static List<RexNode> acrossEqualities(List<RexNode> filters, Join join) {
        List<RexNode> result = new ArrayList<>(filters);
        for (RexNode filter : filters) {
            if (filter.isA(SqlKind.EQUALS)
                    && ((RexCall) filter).getOperands().get(0) instanceof RexInputRef a
                    && ((RexCall) filter).getOperands().get(1) instanceof RexInputRef b
                    && sameValues(a.getType(), b.getType())) {
                result.addAll(transfer(filters, a, b, join));
                result.addAll(transfer(filters, b, a, join));
            }
        }
        return result;
    }

    private static List<RexNode> transfer(List<RexNode> filters, RexInputRef from, RexInputRef to, Join join) {
        return implied(join, filters, ImmutableBitSet.of(from.getIndex())).stream()
                .map(filter -> Expressions.substitute(filter, place -> to))
                .toList();
    }

    private static Demand ofAggregate(Aggregate aggregate, Demand demand) {
        ImmutableBitSet columns = ImmutableBitSet.of(RelOptUtil.getAllFields(aggregate));
        if (aggregate.getGroupType() != Aggregate.Group.SIMPLE || aggregate.getGroupCount() == 0) {
            return new Demand(List.of(), columns);
        }
        List<Integer> keys = aggregate.getGroupSet().asList();
        RelDataType input = aggregate.getInput().getRowType();
        List<RexNode> filters = implied(aggregate, demand.filters(), ImmutableBitSet.range(keys.size())).stream()
                .map(filter -> Expressions.substitute(filter, place -> RexInputRef.of(keys.get(place), input)))
                .toList();
        return new Demand(filters, columns);
    }

    private static Demand ofSetOperand(SetOp set, RelNode input, Demand demand) {
        ImmutableBitSet unconverted = ImmutableBitSet.of(all(set).asList().stream()
                .filter(place -> sameValues(typeOf(set, place), typeOf(input, place)))
                .toList());
        boolean comparesRows = !(set instanceof Union && set.all);
        return side(input, 0, implied(set, demand.filters(), unconverted), comparesRows ? all(set) : demand.columns());
    }

    /** Restates, over one input, a demand on a row in which that input's columns start at {@code offset}. */
    private static Demand side(RelNode input, int offset, List<RexNode> filters, ImmutableBitSet columns) {
        RelDataType row = input.getRowType();
        return new Demand(
                filters.stream()
                        .map(filter -> Expressions.substitute(filter, place -> RexInputRef.of(place - offset, row)))
                        .toList(),
                columns.get(offset, offset + row.getFieldCount()).shift(-offset));
    }

    /** Whether equal values of the two types are the same in every respect. That is not so of 0 and -0. */
    private static boolean sameValues(RelDataType a, RelDataType b) {
        if (SqlTypeUtil.isCharacter(a)) {
            return SqlTypeUtil.isCharacter(b);
        }
        return a.getSqlTypeName() == b.getSqlTypeName()
                && a.getPrecision() == b.getPrecision()
                && a.getScale() == b.getScale()
                && !SqlTypeUtil.isApproximateNumeric(a);
    }

    private static RelDataType typeOf(RelNode node, int place) {
        return node.getRowType().getFieldList().get(place).getType();
    }

    private static List<RexNode> implied(RelNode node, List<RexNode> filters, ImmutableBitSet usable) {
        return Expressions.implied(node.getCluster().getRexBuilder(), filters, usable);
    }

    private static ImmutableBitSet all(RelNode node) {
        return ImmutableBitSet.range(node.getRowType().getFieldCount());
    }

    private static List<RexNode> concat(List<RexNode> first, List<RexNode> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
