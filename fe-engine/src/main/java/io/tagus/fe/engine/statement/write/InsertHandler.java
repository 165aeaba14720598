package io.tagus.fe.engine.statement.write;

import io.tagus.be.api.query.Input;
import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.data.UseLabel;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.engine.query.Queries;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.statement.Handler;
import io.tagus.fe.engine.write.WriteTarget;
import io.tagus.fe.engine.write.Writes;
import io.tagus.fe.parser.node.Nodes;
import io.tagus.fe.parser.node.ObjectName;
import io.tagus.fe.parser.node.TableReference;
import io.tagus.fe.parser.statement.WriteStatement;
import io.tagus.fe.planner.PlanOptions;
import io.tagus.fe.planner.QueryPlan;
import io.tagus.fe.planner.context.OutputColumn;
import io.tagus.fe.planner.scan.BoundTable;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** INSERT INTO and INSERT OVERWRITE, with VALUES or a query. */
record InsertHandler(Queries queries, WriteScope scope) implements Handler<WriteStatement.Insert> {
    private static final String VALUES = "values";

    @Override
    public Result execute(WriteStatement.Insert statement, Execution execution) {
        WriteTarget target = target(statement, execution);
        if (statement.overwrite() && !WriteScope.commitsAtOnce(execution.session())) {
            throw ErrorCode.UNSUPPORTED.error(
                    "INSERT OVERWRITE inside a transaction is not supported. Run it with autocommit on.");
        }
        String label = statement.label();
        return scope.run(
                execution,
                label == null ? null : new UseLabel(target.table().databaseId(), label),
                transaction -> transaction.stage(execution, target, plan(statement, execution, target)));
    }

    QueryPlan plan(WriteStatement.Insert statement, Execution execution) {
        return plan(statement, execution, target(statement, execution));
    }

    private static WriteTarget target(WriteStatement.Insert statement, Execution execution) {
        Table table = Targets.table(execution, statement.table(), "INSERT");
        List<Column> columns = statement.columns().isEmpty()
                ? table.schema().visibleColumns()
                : Targets.columns(table, statement.columns());
        return new WriteTarget(
                table,
                columns,
                Targets.partitionIds(execution, table, statement.partitions(), statement.temporary()),
                statement.overwrite());
    }

    private QueryPlan plan(WriteStatement.Insert statement, Execution execution, WriteTarget target) {
        PlanOptions options = Writes.planOptions(execution.state(), target.table());
        SqlNode query = statement.query();
        if (query != null) {
            return queries.plan(execution, query, options);
        }
        Input.Rows rows = new ValuesRows(queries, execution, target).evaluate(statement.rows());
        List<OutputColumn> columns = target.columns().stream()
                .map(column -> OutputColumn.of(column.name(), column.type()))
                .toList();
        return queries.plan(
                execution,
                Nodes.select(List.of(SqlIdentifier.STAR), TableReference.of(new ObjectName(null, VALUES)), null),
                options.bind(VALUES, new BoundTable(columns, rows, null)));
    }
}
