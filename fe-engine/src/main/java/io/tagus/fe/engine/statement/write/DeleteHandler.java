package io.tagus.fe.engine.statement.write;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Schema;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.engine.query.Queries;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.statement.Handler;
import io.tagus.fe.engine.write.WriteTarget;
import io.tagus.fe.engine.write.Writes;
import io.tagus.fe.parser.node.Nodes;
import io.tagus.fe.parser.statement.WriteStatement;
import io.tagus.fe.planner.PlanOptions;
import io.tagus.fe.planner.QueryPlan;
import io.tagus.fe.planner.scan.ScanColumn;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * DELETE: selects the identities of the affected rows, whatever the table's keys. With a sequence column it selects their
 * keys and sequences instead, so that they leave tombstones.
 */
record DeleteHandler(Queries queries, WriteScope scope) implements Handler<WriteStatement.Delete> {
    @Override
    public Result execute(WriteStatement.Delete statement, Execution execution) {
        Table table = Targets.table(execution, statement.table(), "DELETE");
        return scope.rewrite(
                execution,
                table,
                () -> plan(statement, execution),
                (transaction, plan) -> table.schema().sequence().isEmpty()
                        ? transaction.stageDeletion(execution, table, plan)
                        : transaction.stageUpdate(
                                execution, WriteTarget.of(table, tombstone(table), WriteTarget.Mode.INSERT), plan));
    }

    QueryPlan plan(WriteStatement.Delete statement, Execution execution) {
        Table table = Targets.table(execution, statement.table(), "DELETE");
        if (!table.schema().isUnique() && table.changelog() != null) {
            throw ErrorCode.INVALID.error(
                    "DELETE with predicates is not supported when changelog is enabled on a DUPLICATE KEY table, "
                            + "as '%s' is. Use a UNIQUE KEY, or TRUNCATE.",
                    table.name());
        }
        checkAggregateKeys(statement, table);
        PlanOptions options = Writes.planOptions(execution.state(), table).changing(table.id());
        return queries.plan(execution, affected(statement, table), options);
    }

    private static void checkAggregateKeys(WriteStatement.Delete statement, Table table) {
        Set<String> used =
                LoadMapping.identifiers(Stream.ofNullable(statement.where()).toList());
        for (Column column : table.schema().columns()) {
            if (column.aggregation() != null && used.contains(column.name())) {
                throw ErrorCode.INVALID.error(
                        "A delete predicate on value column '%s' is not allowed in AGGREGATE KEY table '%s'. Name the rows by their keys.",
                        column.name(), table.name());
            }
        }
    }

    private static List<Column> tombstone(Table table) {
        Schema schema = table.schema();
        return Stream.of(schema.keys().stream(), schema.sequence().stream(), Stream.of(WriteTarget.DELETE_SIGN))
                .flatMap(columns -> columns)
                .toList();
    }

    private static SqlNode affected(WriteStatement.Delete statement, Table table) {
        RowSource source = new RowSource(
                statement.table(), statement.alias(), statement.partitions(), statement.using(), statement.where());
        Stream<SqlNode> items = table.schema().sequence().isEmpty()
                ? Stream.of(ScanColumn.TABLET_ID, ScanColumn.TSO, ScanColumn.LSN)
                        .map(column -> source.column(column.name()))
                : tombstone(table).stream()
                        .map(column -> column.equals(WriteTarget.DELETE_SIGN)
                                ? Nodes.literal(1L)
                                : source.column(column.name()));
        SqlSelect select = source.select(items.toList());
        if (statement.using() != null) {
            select.setOperand(0, SqlNodeList.of(SqlSelectKeyword.DISTINCT.symbol(SqlParserPos.ZERO)));
        }
        return select;
    }
}
