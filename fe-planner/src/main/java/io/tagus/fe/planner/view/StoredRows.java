package io.tagus.fe.planner.view;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.model.Schema;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.planner.types.Algebra;
import io.tagus.fe.planner.types.Literals;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/** Last touches to rows that have the columns of a view's storage. */
public final class StoredRows {
    private StoredRows() {}

    /** A deletion has only its key, which ends with a copy of the partition column. This lets it find its partition. */
    public static RelNode routable(RelNode delta, Table storage) {
        Schema schema = storage.schema();
        List<Integer> partitioning = storage.partitioning().fieldIds();
        if (!schema.isUnique() || partitioning.isEmpty()) {
            return delta;
        }
        RelBuilder builder = Algebra.builder(delta.getCluster()).push(delta);
        List<RexNode> fields = new ArrayList<>(builder.fields());
        fields.set(schema.columns().indexOf(schema.columnsOf(partitioning).get(0)), fields.get(schema.keyCount() - 1));
        return builder.project(fields).build();
    }

    /** Adds a delete sign of 0. */
    public static RelNode asUpserts(RelNode rows) {
        RelBuilder builder = Algebra.builder(rows.getCluster()).push(rows);
        return builder.projectPlus(Literals.of(builder.getRexBuilder(), 0L, ColumnType.BIGINT))
                .build();
    }

    /** Some of the rows, in an order that is the same each time. */
    public static RelNode page(RelNode rows, int offset, @Nullable Integer limit) {
        RelBuilder builder = Algebra.builder(rows.getCluster()).push(rows);
        List<RexNode> order = builder.fields().stream().map(builder::nullsFirst).toList();
        return builder.sortLimit(offset, limit == null ? -1 : limit, order).build();
    }
}
