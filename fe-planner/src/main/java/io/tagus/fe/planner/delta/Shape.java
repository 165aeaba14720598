package io.tagus.fe.planner.delta;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.planner.scan.Leaves;
import io.tagus.fe.planner.scan.TabletScan;
import io.tagus.fe.planner.types.Literals;
import io.tagus.fe.planner.types.Types;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * What a view stores. A row has its identity, then the query's columns, then whatever state a refresh needs of it.
 *
 * @param rows yields those, before any limit
 * @param identity how many columns it has; 0 if rows are only ever added
 * @param focus the places of the identity's columns by which recomputing is narrowed
 * @param totals null unless the query is an aggregation whose changes can be added to its state
 * @param limit null unless the query ends in one. Its keys are the state
 */
record Shape(
        RelNode rows,
        int identity,
        int width,
        List<Integer> focus,
        @Nullable Totals totals,
        @Nullable TopN limit) {
    /** @param partitionOutput a column of the query that is copied to the end of the identity */
    static Shape of(RelNode written, @Nullable Integer partitionOutput) {
        RelNode query = TieBreaks.added(unordered(written));
        int width = Rows.width(query);
        if (onlyGrows(query)) {
            return new Shape(query, 0, width, List.of(), null, null);
        }
        List<RexNode> outputs = Rows.fields(query);
        RelNode below = query;
        while (below instanceof Project project
                && project.getProjects().stream().allMatch(Exprs::isPlain)) {
            outputs = Exprs.substitute(outputs, project.getProjects()::get);
            below = project.getInput();
        }
        List<RexNode> partition = partitionOutput == null ? List.of() : List.of(outputs.get(partitionOutput));
        if (below instanceof Aggregate aggregate && Totals.fits(aggregate, partition)) {
            Totals totals = new Totals(aggregate, outputs, partition);
            RelNode rows = totals.rows();
            return new Shape(rows, totals.identity(), width, Exprs.range(0, aggregate.getGroupCount()), totals, null);
        }
        Sort sort = below instanceof Sort last ? last : null;
        Identified input = Identified.of(sort == null ? below : sort.getInput());
        List<RexNode> identity = identity(query, Rows.fields(input.rel(), input.identity()), input.restate(partition));
        List<RexNode> order = sort == null ? List.of() : input.restate(sort.getSortExps());
        return new Shape(
                Rows.project(input.rel(), identity, input.restate(outputs), order),
                identity.size(),
                width,
                input.focus().stream().map(input.identity()::indexOf).toList(),
                null,
                sort == null ? null : TopN.of(sort, identity.size() + width));
    }

    /** The rows that the storage should hold: those within the limit, if there is one. */
    RelNode contents() {
        return limit == null ? rows : limit.limited(rows);
    }

    /** Storage needs a key column that it can hash. */
    static List<RexNode> identity(RelNode rel, List<RexNode> keys, List<RexNode> partition) {
        List<RexNode> identity = new ArrayList<>(keys);
        if (keys.stream().noneMatch(column -> Types.of(column).kind().isHashable())) {
            identity.add(Literals.of(Rows.builder(rel), 0L, ColumnType.TINYINT));
        }
        identity.addAll(partition);
        return identity;
    }

    /** A view has no order, so a sort matters only with a limit. */
    private static RelNode unordered(RelNode node) {
        if (node instanceof Sort sort && sort.fetch == null && sort.offset == null) {
            return unordered(sort.getInput());
        }
        return Leaves.rebuild(
                node, node.getInputs().stream().map(Shape::unordered).toList(), Shape::unordered);
    }

    private static boolean onlyGrows(RelNode node) {
        if (node instanceof TabletScan scan) {
            return !scan.table().schema().isUnique();
        }
        boolean linear = node instanceof Values
                || node instanceof Project
                || Product.covers(node)
                || (node instanceof Union union && union.all);
        return linear
                && Exprs.of(node).stream().allMatch(Exprs::isPlain)
                && node.getInputs().stream().allMatch(Shape::onlyGrows);
    }
}
