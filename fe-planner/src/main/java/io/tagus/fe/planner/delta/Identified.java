package io.tagus.fe.planner.delta;

import io.tagus.fe.catalog.model.Schema;
import io.tagus.fe.planner.scan.ScanColumn;
import io.tagus.fe.planner.scan.TabletScan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;

/**
 * An operator that also yields what tells its rows apart: its tables' keys, its groups' keys, its branch of a union.
 * Nothing is hashed or joined into one text, so NULL, the empty text and the boundaries between columns stay apart.
 *
 * @param own the place of each of the operator's own columns
 * @param identity the places of columns in which no two rows are equal
 * @param focus those of the identity by which the work of computing a row can be narrowed
 */
record Identified(RelNode rel, List<Integer> own, List<Integer> identity, List<Integer> focus) {
    static Identified of(RelNode node) {
        if (node instanceof TabletScan scan) {
            return scan(scan);
        }
        if (node instanceof Values values) {
            return values(values);
        }
        if (node instanceof Project project) {
            return project(project);
        }
        if (node instanceof Join join) {
            return join(join);
        }
        if (node instanceof Aggregate aggregate) {
            return aggregate(aggregate);
        }
        if (node instanceof SetOp set) {
            return set.all && set instanceof Union ? unionAll(set) : setOperation(set);
        }
        Identified input = of(node.getInput(0));
        if (node instanceof Sort sort) {
            List<RelFieldCollation> keys = sort.getCollation().getFieldCollations().stream()
                    .map(key -> key.withFieldIndex(input.own.get(key.getFieldIndex())))
                    .toList();
            return input.over(LogicalSort.create(input.rel, RelCollations.of(keys), sort.offset, sort.fetch));
        }
        return input.over(Rows.filter(input.rel, input.restate(Exprs.of(node))));
    }

    /** Expressions over the operator's own columns, as expressions over these rows. */
    List<RexNode> restate(List<RexNode> expressions) {
        return Exprs.substitute(expressions, place -> Rows.field(rel, own.get(place)));
    }

    private Identified over(RelNode next) {
        return new Identified(next, own, identity, focus);
    }

    /** An operator whose own columns come first. */
    private static Identified keyed(RelNode rel, int width, List<Integer> identity) {
        return new Identified(rel, Exprs.range(0, width), identity, identity);
    }

    private static Identified scan(TabletScan scan) {
        Schema schema = scan.table().schema();
        List<Integer> identity = schema.isUnique()
                ? Exprs.range(0, schema.keyCount())
                : Stream.of(ScanColumn.TSO, ScanColumn.LSN, ScanColumn.TABLET_ID)
                        .map(scan.columns()::indexOf)
                        .toList();
        return keyed(scan, Rows.width(scan), identity);
    }

    private static Identified values(Values values) {
        int width = Rows.width(values);
        if (values.getTuples().size() <= 1) {
            return keyed(values, width, List.of());
        }
        return numbered(values, List.of());
    }

    /** Equal rows are told apart by a number, and it does not matter which gets which. */
    private static Identified numbered(RelNode rows, List<Integer> focus) {
        RelBuilder builder = Rows.over(rows);
        RexNode number = builder.aggregateCall(SqlStdOperatorTable.ROW_NUMBER)
                .over()
                .partitionBy(Rows.fields(rows))
                .rowsUnbounded()
                .toRex();
        int width = Rows.width(rows);
        return new Identified(
                Rows.project(rows, Rows.fields(rows), List.of(number)),
                Exprs.range(0, width),
                Exprs.range(0, width + 1),
                focus);
    }

    private static Identified project(Project project) {
        Identified input = of(project.getInput());
        int width = Rows.width(project);
        List<RexNode> partition = project.containsOver() ? input.restate(Exprs.partitionKeys(project)) : List.of();
        RelNode rel = Rows.project(
                input.rel, input.restate(project.getProjects()), Rows.fields(input.rel, input.identity), partition);
        List<Integer> focus = project.containsOver()
                ? Exprs.range(width + input.identity.size(), partition.size())
                : input.focus.stream()
                        .map(place -> width + input.identity.indexOf(place))
                        .toList();
        return new Identified(rel, Exprs.range(0, width), Exprs.range(width, Rows.width(rel) - width), focus);
    }

    private static Identified join(Join join) {
        Identified left = of(join.getLeft()).marked(join.getJoinType().generatesNullsOnLeft());
        Identified right = of(join.getRight()).marked(join.getJoinType().generatesNullsOnRight());
        int shift = Rows.width(left.rel);
        List<Integer> own = concat(left.own, right.own, shift);
        Product sides = new Product(List.of(left.rel, right.rel), List.of());
        RelNode rel = Rows.join(
                left.rel,
                right.rel,
                join.getJoinType(),
                Exprs.substitute(Exprs.of(join), place -> sides.field(own.get(place))));
        List<Integer> focus =
                switch (join.getJoinType()) {
                    case LEFT -> left.focus;
                    case RIGHT -> concat(List.of(), right.focus, shift);
                    default -> concat(left.focus, right.focus, shift);
                };
        return new Identified(rel, own, concat(left.identity, right.identity, shift), focus);
    }

    /** Padding must not look like a row whose key is NULL. */
    private Identified marked(boolean padded) {
        if (!padded
                || Rows.fields(rel, identity).stream()
                        .anyMatch(column -> !column.getType().isNullable())) {
            return this;
        }
        return new Identified(Rows.tagged(rel, 1), own, concat(identity, List.of(Rows.width(rel)), 0), focus);
    }

    private static Identified aggregate(Aggregate aggregate) {
        List<Integer> keys = Exprs.range(0, aggregate.getGroupCount());
        int width = Rows.width(aggregate);
        if (aggregate.getGroupSets().size() == 1) {
            return keyed(aggregate, width, keys);
        }
        List<AggregateCall> calls = new ArrayList<>(aggregate.getAggCallList());
        calls.add(Totals.setNumber(aggregate));
        RelNode rel = aggregate.copy(
                aggregate.getTraitSet(),
                aggregate.getInput(),
                aggregate.getGroupSet(),
                aggregate.getGroupSets(),
                calls);
        return keyed(rel, width, concat(keys, List.of(width), 0));
    }

    private static Identified setOperation(SetOp set) {
        List<Integer> all = Exprs.range(0, Rows.width(set));
        return set.all ? numbered(set, all) : keyed(set, all.size(), all);
    }

    /** The branch's number, and then each branch's identity, which is NULL in the rows of the others. */
    private static Identified unionAll(SetOp union) {
        List<Identified> branches =
                union.getInputs().stream().map(Identified::of).toList();
        int width = Rows.width(union);
        List<RelNode> parts = new ArrayList<>();
        List<Integer> focus = new ArrayList<>(List.of(width));
        for (int i = 0; i < branches.size(); i++) {
            Identified branch = branches.get(i);
            List<RexNode> row = new ArrayList<>(Rows.fields(branch.rel, branch.own));
            row.add(Rows.number(union, i));
            for (int j = 0; j < branches.size(); j++) {
                for (int place : branches.get(j).identity) {
                    RexNode column = Rows.field(branches.get(j).rel, place);
                    if (i == j && branch.focus.contains(place)) {
                        focus.add(row.size());
                    }
                    row.add(i == j ? column : Rows.nothing(union, column.getType()));
                }
            }
            parts.add(Rows.project(branch.rel, row));
        }
        RelNode rel = Rows.typedAs(Rows.union(parts), union.getRowType());
        return new Identified(rel, Exprs.range(0, width), Exprs.range(width, Rows.width(rel) - width), focus);
    }

    private static List<Integer> concat(List<Integer> first, List<Integer> second, int shift) {
        return Stream.concat(first.stream(), second.stream().map(place -> place + shift))
                .toList();
    }
}
