package io.tagus.fe.engine.statement.write;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.engine.query.Queries;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.statement.Handler;
import io.tagus.fe.engine.write.Writes;
import io.tagus.fe.parser.statement.WriteStatement;
import io.tagus.fe.planner.PlanOptions;
import io.tagus.fe.planner.QueryPlan;
import io.tagus.fe.planner.scan.ScanColumn;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.parser.SqlParserPos;

/** DELETE: selects the identities of the affected rows, whatever the table's keys. */
record DeleteHandler(Queries queries, WriteScope scope) implements Handler<WriteStatement.Delete> {
    @Override
    public Result execute(WriteStatement.Delete statement, Execution execution) {
        Table table = Targets.table(execution, statement.table(), "DELETE");
        return scope.rewrite(
                execution,
                table,
                () -> plan(statement, execution),
                (transaction, plan) -> transaction.stageDeletion(execution, table, plan));
    }

    QueryPlan plan(WriteStatement.Delete statement, Execution execution) {
        Table table = Targets.table(execution, statement.table(), "DELETE");
        if (!table.schema().isUnique() && table.changelog() != null) {
            throw ErrorCode.INVALID.error(
                    "DELETE with predicates is not supported when changelog is enabled on a DUPLICATE KEY table, "
                            + "as '%s' is. Use a UNIQUE KEY, or TRUNCATE.",
                    table.name());
        }
        PlanOptions options = Writes.planOptions(execution.state(), table).changing(table.id());
        return queries.plan(execution, identities(statement), options);
    }

    private static SqlNode identities(WriteStatement.Delete statement) {
        RowSource source = new RowSource(
                statement.table(), statement.alias(), statement.partitions(), statement.using(), statement.where());
        SqlSelect select = source.select(Stream.of(ScanColumn.TABLET_ID, ScanColumn.TSO, ScanColumn.LSN)
                .map(column -> source.column(column.name()))
                .toList());
        if (statement.using() != null) {
            select.setOperand(0, SqlNodeList.of(SqlSelectKeyword.DISTINCT.symbol(SqlParserPos.ZERO)));
        }
        return select;
    }
}
