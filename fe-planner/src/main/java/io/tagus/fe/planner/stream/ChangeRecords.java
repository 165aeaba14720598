package io.tagus.fe.planner.stream;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.planner.analysis.TableResolver;
import io.tagus.fe.planner.function.Expressions;
import io.tagus.fe.planner.scan.ScanColumn;
import io.tagus.fe.planner.scan.TabletScan;
import io.tagus.fe.planner.types.Algebra;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;

/** The rows of {@code @incr} and {@code changelog()}, which share three hidden columns but number operations apart. */
final class ChangeRecords {
    private static final String OP = "__DORIS_CHANGELOG_OP__";
    private static final String TSO = "__DORIS_CHANGELOG_TSO__";
    private static final String LSN = "__DORIS_CHANGELOG_LSN__";
    private static final String SIGN = ScanColumn.SIGN.name();

    /** A stream's change types, by the number that {@code @incr} gives each. */
    private static final List<String> INCREMENT_OPS = List.of("APPEND", "DELETE", "UPDATE_BEFORE", "UPDATE_AFTER");

    private static final long INSERT = 0;
    private static final long UPDATE = 1;
    private static final long DELETE = 2;

    private final RelBuilder builder;
    private final Expressions expressions;
    private final Table table;

    ChangeRecords(RelOptCluster cluster, Table table) {
        this.builder = Algebra.builder(cluster);
        this.expressions = new Expressions(cluster.getRexBuilder());
        this.table = table;
    }

    static List<TableResolver.Column> tableColumns(Table table) {
        return table.schema().visibleColumns().stream()
                .map(column -> new TableResolver.Column(column.name(), column.type(), column.nullable(), false))
                .toList();
    }

    /** @param paired whether they are those of {@link #paired}, or of {@link #numbered} */
    static List<TableResolver.Column> columns(Table table, boolean paired) {
        List<TableResolver.Column> columns = new ArrayList<>(tableColumns(table));
        if (paired && hasBeforeImages(table)) {
            values(table)
                    .forEach(column ->
                            columns.add(new TableResolver.Column(before(column), column.type(), true, false)));
        }
        List.of(OP, TSO, LSN)
                .forEach(name -> columns.add(new TableResolver.Column(name, ColumnType.BIGINT, false, true)));
        return columns;
    }

    /** A stream's rows, with a number in place of each change type. */
    RelNode numbered(RelNode streamRows) {
        builder.push(streamRows);
        List<RexNode> cases = new ArrayList<>();
        for (int op = 1; op < INCREMENT_OPS.size(); op++) {
            cases.add(builder.equals(
                    builder.field(StreamScan.CHANGE_TYPE.name()),
                    expressions.literal(INCREMENT_OPS.get(op), StreamScan.CHANGE_TYPE.type())));
            cases.add(number(op));
        }
        cases.add(number(0));
        return finish(
                fields(table.schema().visibleColumns()),
                expressions.choose(cases),
                StreamScan.SEQUENCE.name(),
                StreamScan.LSN.name());
    }

    /** One record for each write: the two signed changes of an update become one row. */
    RelNode paired(TabletScan changes) {
        builder.push(changes);
        if (!table.schema().isUnique()) {
            return finish(
                    fields(table.schema().visibleColumns()),
                    number(INSERT),
                    ScanColumn.TSO.name(),
                    ScanColumn.LSN.name());
        }
        List<RelBuilder.AggCall> calls = new ArrayList<>();
        for (Column column : values(table)) {
            RexNode value = builder.field(column.name());
            calls.add(builder.max(
                    column.name(), choose(builder.greaterThan(builder.field(SIGN), number(0)), value, none(column))));
            calls.add(builder.max(
                    before(column), choose(builder.lessThan(builder.field(SIGN), number(0)), value, none(column))));
        }
        calls.add(builder.max(LSN, builder.field(ScanColumn.LSN.name())));
        calls.add(builder.sum(false, SIGN, builder.field(SIGN)));
        builder.aggregate(builder.groupKey(ChangeRows.sameWrite(builder, table)), calls);

        RexNode deleted = builder.lessThan(builder.field(SIGN), number(0));
        List<RexNode> row = fields(
                table.schema().keys().stream().filter(key -> !key.hidden()).toList());
        for (Column column : values(table)) {
            RexNode value = builder.field(column.name());
            row.add(hasBeforeImages(table) ? choose(deleted, builder.field(before(column)), value) : value);
        }
        if (hasBeforeImages(table)) {
            values(table).forEach(column -> row.add(builder.field(before(column))));
        }
        RexNode op = choose(
                deleted,
                number(DELETE),
                choose(builder.equals(builder.field(SIGN), number(0)), number(UPDATE), number(INSERT)));
        return finish(row, op, ScanColumn.TSO.name(), LSN);
    }

    private RelNode finish(List<RexNode> row, RexNode op, String tso, String lsn) {
        row.addAll(List.of(op, builder.field(tso), builder.field(lsn)));
        return builder.project(row).build();
    }

    private RexNode choose(RexNode condition, RexNode then, RexNode otherwise) {
        return expressions.choose(List.of(condition, then, otherwise));
    }

    private List<RexNode> fields(List<Column> columns) {
        return ChangeRows.fields(builder, columns);
    }

    private RexNode none(Column column) {
        return expressions.literal(null, column.type());
    }

    private RexNode number(long value) {
        return expressions.literal(value, ColumnType.BIGINT);
    }

    /** The visible columns that are not in the key. A materialized view's key is hidden, so it has only these. */
    private static List<Column> values(Table table) {
        List<Column> keys = table.schema().keys();
        return table.schema().visibleColumns().stream()
                .filter(column -> !keys.contains(column))
                .toList();
    }

    private static boolean hasBeforeImages(Table table) {
        return table.changelog() != null && table.changelog().beforeImages();
    }

    private static String before(Column column) {
        return "__DORIS_CHANGELOG_BEFORE_" + column.name() + "__";
    }
}
