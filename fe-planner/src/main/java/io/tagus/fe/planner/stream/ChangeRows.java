package io.tagus.fe.planner.stream;

import io.tagus.be.api.file.Stamp;
import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.planner.function.Expressions;
import io.tagus.fe.planner.scan.ScanColumn;
import io.tagus.fe.planner.scan.TabletScan;
import io.tagus.fe.planner.types.Algebra;
import io.tagus.fe.planner.types.Literals;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;

/**
 * Makes a stream's rows of a table's signed changes. A change type comes from a window over the key, so a filter on a
 * value or on the type stays above the folding.
 */
final class ChangeRows {
    private static final String TSO = ScanColumn.TSO.name();
    private static final String LSN = ScanColumn.LSN.name();
    private static final String SIGN = ScanColumn.SIGN.name();
    private static final String RANK = "__TAGUS_RANK__";

    private final RelBuilder builder;
    private final Table table;

    ChangeRows(RelOptCluster cluster, Table table) {
        this.builder = Algebra.builder(cluster);
        this.table = table;
    }

    /** Every row as an APPEND. */
    RelNode appends(TabletScan rows) {
        builder.push(rows);
        return finish(type("APPEND"));
    }

    /** Every change. A key that one statement both removed and wrote was updated. */
    RelNode detail(TabletScan changes) {
        builder.push(changes);
        RexNode step = new Expressions(builder.getRexBuilder())
                .duckDb("STEP", "($1 >> " + Stamp.STEP_SHIFT + ")", ColumnType.BIGINT, builder.field(LSN));
        List<RexNode> sameWrite = fields(table.schema().keys());
        sameWrite.addAll(List.of(builder.field(TSO), step));
        return finish(typeAmong(sameWrite));
    }

    /** The changes that wrote a key that was not there. */
    RelNode inserts(TabletScan changes) {
        builder.push(detail(changes));
        return builder.filter(builder.equals(builder.field(StreamScan.CHANGE_TYPE.name()), type("APPEND")))
                .build();
    }

    /** The net change of each key. Equal rows cancel, which leaves at most its first image and its last. */
    RelNode net(TabletScan changes) {
        builder.push(changes);
        builder.aggregate(
                builder.groupKey(fields(table.schema().visibleColumns())),
                builder.max(TSO, builder.field(TSO)),
                builder.max(LSN, builder.field(LSN)),
                builder.sum(false, SIGN, builder.field(SIGN)));
        builder.filter(builder.notEquals(builder.field(SIGN), number(0)));
        return finish(typeAmong(fields(table.schema().keys())));
    }

    /** The table's columns of the rows that the changes found: those whose key's first change removed them. */
    RelNode firstBeforeImages(TabletScan changes) {
        builder.push(changes);
        builder.projectPlus(builder.aggregateCall(SqlStdOperatorTable.ROW_NUMBER)
                .over()
                .partitionBy(fields(table.schema().keys()))
                .orderBy(builder.field(TSO), builder.field(LSN), builder.field(SIGN))
                .rowsUnbounded()
                .as(RANK));
        builder.filter(
                builder.equals(builder.field(RANK), number(1)), builder.lessThan(builder.field(SIGN), number(0)));
        return columnsOnly(builder.build());
    }

    /** The table's columns of the rows that were written up to a TSO. */
    RelNode writtenBy(TabletScan rows, long tso) {
        builder.push(rows);
        return columnsOnly(builder.filter(builder.lessThanOrEqual(builder.field(TSO), number(tso)))
                .build());
    }

    RelNode columnsOnly(RelNode rows) {
        builder.push(rows);
        return builder.project(fields(table.schema().visibleColumns())).build();
    }

    /** Stays one operator deep, however many inputs are added to it. */
    RelNode union(RelNode first, RelNode second) {
        List<RelNode> inputs = first instanceof Union union ? union.getInputs() : List.of(first);
        return builder.pushAll(inputs)
                .push(second)
                .union(true, inputs.size() + 1)
                .build();
    }

    /** Among the rows that agree on {@code peers}, a removal and a write together are an update. */
    private RexNode typeAmong(List<RexNode> peers) {
        RexNode sign = builder.field(SIGN);
        RexNode balance = builder.aggregateCall(SqlStdOperatorTable.SUM, sign)
                .over()
                .partitionBy(peers)
                .rowsUnbounded()
                .toRex();
        RexNode update = builder.call(
                SqlStdOperatorTable.CASE,
                builder.lessThan(sign, number(0)),
                type("UPDATE_BEFORE"),
                type("UPDATE_AFTER"));
        return builder.call(
                SqlStdOperatorTable.CASE,
                builder.greaterThan(balance, number(0)),
                type("APPEND"),
                builder.lessThan(balance, number(0)),
                type("DELETE"),
                update);
    }

    private RelNode finish(RexNode changeType) {
        List<RexNode> row = fields(table.schema().visibleColumns());
        row.add(builder.alias(changeType, StreamScan.CHANGE_TYPE.name()));
        row.add(builder.alias(builder.field(TSO), StreamScan.SEQUENCE.name()));
        row.add(builder.alias(builder.field(LSN), StreamScan.LSN.name()));
        return builder.project(row).build();
    }

    private List<RexNode> fields(List<Column> columns) {
        List<RexNode> fields = new ArrayList<>();
        columns.forEach(column -> fields.add(builder.field(column.name())));
        return fields;
    }

    private RexNode type(String name) {
        return Literals.of(builder.getRexBuilder(), name, StreamScan.CHANGE_TYPE.type());
    }

    private RexNode number(long value) {
        return Literals.of(builder.getRexBuilder(), value, ColumnType.BIGINT);
    }
}
