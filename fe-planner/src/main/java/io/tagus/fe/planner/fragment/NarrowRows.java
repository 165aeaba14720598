package io.tagus.fe.planner.fragment;

import io.tagus.fe.planner.types.Literals;
import io.tagus.fe.planner.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Rows with only the columns that the query needs, as backends read and send them. */
final class NarrowRows {
    private final RelNode wide;
    private final RexBuilder builder;

    /** For each narrow column, its place in the wide rows. */
    private final List<Integer> places;

    NarrowRows(RelNode wide, List<Integer> places) {
        this.wide = wide;
        this.builder = wide.getCluster().getRexBuilder();
        this.places = places;
    }

    /** Rows need a column to cross, even just to be counted. */
    RelNode narrow(RelNode rows) {
        List<RexNode> columns = places.isEmpty()
                ? List.of(builder.makeLiteral(true))
                : places.stream()
                        .<RexNode>map(place -> RexInputRef.of(place, rows.getRowType()))
                        .toList();
        return LogicalProject.create(rows, List.of(), columns, (List<String>) null, Set.of());
    }

    /** Gives narrow rows the wide row type again, so that no operator above needs renumbering. */
    RelNode widen(RelNode narrow) {
        List<RexNode> columns = new ArrayList<>();
        for (RelDataTypeField field : wide.getRowType().getFieldList()) {
            int index = places.indexOf(field.getIndex());
            columns.add(index < 0 ? placeholder(field.getType()) : RexInputRef.of(index, narrow.getRowType()));
        }
        return LogicalProject.create(narrow, List.of(), columns, wide.getRowType(), Set.of());
    }

    /** Stands for a column that nothing reads. The cast lets it pass for one that is NOT NULL. */
    private RexNode placeholder(RelDataType type) {
        RexNode nothing = Literals.of(builder, null, Types.toColumn(type));
        return nothing.getType().equals(type) ? nothing : builder.makeAbstractCast(type, nothing, false);
    }
}
