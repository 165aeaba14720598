package io.tagus.fe.planner.stream;

import io.tagus.be.api.file.Stamp;
import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.planner.function.Expressions;
import io.tagus.fe.planner.scan.ChangeSpan;
import io.tagus.fe.planner.scan.ScanColumn;
import io.tagus.fe.planner.scan.TabletScan;
import io.tagus.fe.planner.types.Algebra;
import io.tagus.fe.planner.types.Literals;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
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

    /** What a stream of the type yields. */
    RelNode of(Stream.Type type, TabletScan changes) {
        if (!table.schema().isUnique()) {
            return appends(changes);
        }
        return switch (type) {
            case MIN_DELTA -> net(changes);
            case APPEND_ONLY -> inserts(changes);
            case DETAIL -> detail(changes);
        };
    }

    /**
     * The table's columns of the rows as they were before some changes: those that no change wrote, and for a unique key also those that one replaced or deleted.
     *
     * @param since for each partition, all its changes after the moment to be read; there may be none
     * @param noted adds to the scan of the live rows
     */
    RelNode before(CatalogState state, List<ChangeSpan> since, UnaryOperator<TabletScan> noted) {
        RelOptCluster cluster = builder.getCluster();
        List<ChangeSpan> earlier = since.stream()
                .map(span -> new ChangeSpan(span.partition(), 0, span.afterTso()))
                .toList();
        RelNode kept = columnsOnly(noted.apply(TabletScan.liveWrittenIn(cluster, state, table, earlier)));
        List<ChangeSpan> changed = since.stream()
                .filter(span -> span.afterTso() < span.throughTso())
                .toList();
        return table.schema().isUnique() && !changed.isEmpty()
                ? union(kept, firstBeforeImages(TabletScan.changes(cluster, state, table, changed)))
                : kept;
    }

    /** What the changes that one statement made to one key have in common. */
    static List<RexNode> sameWrite(RelBuilder changes, Table table) {
        List<RexNode> fields = fields(changes, table.schema().keys());
        fields.add(changes.field(TSO));
        fields.add(new Expressions(changes.getRexBuilder())
                .duckDb("STEP", "($1 >> " + Stamp.STEP_SHIFT + ")", ColumnType.BIGINT, changes.field(LSN)));
        return fields;
    }

    /** Every row as an APPEND. */
    RelNode appends(TabletScan rows) {
        builder.push(rows);
        return finish(type("APPEND"));
    }

    /** Every change. A key that one statement both removed and wrote was updated. */
    private RelNode detail(TabletScan changes) {
        builder.push(changes);
        return finish(typeAmong(sameWrite(builder, table)));
    }

    /** The changes that wrote a key that was not there. */
    private RelNode inserts(TabletScan changes) {
        builder.push(detail(changes));
        return builder.filter(builder.equals(builder.field(StreamScan.CHANGE_TYPE.name()), type("APPEND")))
                .build();
    }

    /** The net change of each key. Equal rows cancel, which leaves at most its first image and its last. */
    private RelNode net(TabletScan changes) {
        builder.push(changes);
        List<Column> keys = table.schema().keys();
        // A materialized view's key is hidden.
        List<Column> compared = table.schema().columns().stream()
                .filter(column -> !column.hidden() || keys.contains(column))
                .toList();
        builder.aggregate(
                builder.groupKey(fields(compared)),
                builder.max(TSO, builder.field(TSO)),
                builder.max(LSN, builder.field(LSN)),
                builder.sum(false, SIGN, builder.field(SIGN)));
        builder.filter(builder.notEquals(builder.field(SIGN), number(0)));
        return finish(typeAmong(fields(keys)));
    }

    /** The table's columns of the rows that the changes found: those whose key's first change removed them. */
    private RelNode firstBeforeImages(TabletScan changes) {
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

    RelNode columnsOnly(RelNode rows) {
        builder.push(rows);
        return builder.project(fields(table.schema().visibleColumns())).build();
    }

    RelNode union(RelNode first, RelNode second) {
        return builder.push(first).push(second).union(true).build();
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
        return fields(builder, columns);
    }

    static List<RexNode> fields(RelBuilder builder, List<Column> columns) {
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
