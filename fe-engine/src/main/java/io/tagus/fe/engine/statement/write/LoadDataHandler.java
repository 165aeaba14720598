package io.tagus.fe.engine.statement.write;

import io.tagus.be.api.query.Input;
import io.tagus.be.api.query.TextFormat;
import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Node;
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
import io.tagus.fe.planner.QueryPlan;
import io.tagus.fe.planner.scan.BoundTable;
import org.jspecify.annotations.Nullable;

/** LOAD DATA LOCAL: relays the client's bytes to a backend, which parses them. */
record LoadDataHandler(Queries queries, WriteScope scope) implements Handler<WriteStatement.LoadData> {
    private static final String FILE = "__TAGUS_FILE__";

    @Override
    public Result execute(WriteStatement.LoadData statement, Execution execution) {
        Table table = Targets.table(execution, statement.table(), "LOAD DATA");
        if (!statement.local()) {
            throw ErrorCode.UNSUPPORTED.error(
                    "LOAD DATA without LOCAL is not supported: SQL cannot read the server's files. Use LOAD DATA LOCAL.");
        }
        TextFormat format = LoadFormat.of(statement);
        LoadMapping mapping = LoadMapping.of(statement, table, execution);
        WriteTarget target = new WriteTarget(
                table,
                mapping.columns(),
                Targets.partitionIds(execution, table, statement.partitions(), statement.temporary()),
                false);
        // Planned once before the file is asked for: that finds mistakes early, and chooses the backend.
        Input.Text absent = new Input.Text("", mapping.fieldCount(), format);
        QueryPlan draft = plan(execution, table, mapping, absent, null);
        return scope.run(execution, null, transaction -> {
            Node node = transaction.uploadTarget(execution, draft);
            String fileId = transaction.upload(node, execution.requestLocalFile(statement.file()));
            Input.Text text = new Input.Text(fileId, mapping.fieldCount(), format);
            return transaction.stage(execution, target, plan(execution, table, mapping, text, node));
        });
    }

    private QueryPlan plan(Execution execution, Table table, LoadMapping mapping, Input text, @Nullable Node node) {
        return queries.plan(
                execution,
                Nodes.select(mapping.selectList(), TableReference.of(new ObjectName(null, FILE)), null),
                Writes.planOptions(execution.state(), table).bind(FILE, new BoundTable(mapping.fields(), text, node)));
    }
}
