package io.tagus.fe.engine.statement.write;

import io.tagus.be.api.query.Input;
import io.tagus.be.api.query.JsonLayout;
import io.tagus.be.api.query.TextReading;
import io.tagus.be.api.write.Tally;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.engine.query.Queries;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.write.Transaction;
import io.tagus.fe.engine.write.WriteTarget;
import io.tagus.fe.engine.write.Writes;
import io.tagus.fe.parser.node.Nodes;
import io.tagus.fe.parser.node.ObjectName;
import io.tagus.fe.parser.node.TableReference;
import io.tagus.fe.parser.statement.WriteStatement;
import io.tagus.fe.planner.QueryPlan;
import io.tagus.fe.planner.scan.BoundTable;
import java.util.List;
import java.util.OptionalDouble;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** One load of a client's file, by LOAD DATA or Stream Load: relays the bytes to a backend, which parses them. */
final class FileLoad {
    private static final String FILE = "__TAGUS_FILE__";

    private final Queries queries;
    private final Execution execution;
    private final WriteStatement.LoadData statement;
    private final LoadFormat format;
    private final LoadMapping mapping;
    private final WriteTarget target;
    private final @Nullable SqlNode where;
    private final @Nullable JsonLayout json;
    private final QueryPlan draft;

    FileLoad(
            Queries queries,
            Execution execution,
            Table table,
            WriteStatement.LoadData statement,
            @Nullable SqlNode where,
            @Nullable JsonOptions json,
            WriteTarget.Mode mode) {
        this.queries = queries;
        this.execution = execution;
        this.statement = statement;
        this.format = LoadFormat.of(statement);
        this.mapping = LoadMapping.of(statement, table, where, execution);
        this.target = new WriteTarget(
                table,
                mapping.columns(),
                Targets.partitionIds(execution, table, statement.partitions(), statement.temporary()),
                mode);
        this.where = where;
        this.json = json == null ? null : json.layout(mapping.fieldNames(), table, execution);
        // Planned once before the file is asked for: that finds mistakes early, and chooses the backend.
        this.draft = plan("", null);
    }

    /** @param countsFailures whether a file with a bad row is read again to count them all, though none is allowed */
    Tally stage(Transaction transaction, boolean countsFailures) {
        Node node = transaction.uploadTarget(execution, draft);
        QueryPlan plan = plan(transaction.upload(node, execution.requestLocalFile(statement.file())), node);
        if (format.maxFilterRatio() == 0) {
            try {
                return transaction
                        .stage(execution, target, plan, OptionalDouble.empty())
                        .tally();
            } catch (TagusException e) {
                if (!countsFailures || e.code().kind() != ErrorCode.Kind.USER || execution.isCancelled()) {
                    throw e;
                }
            }
        }
        return transaction
                .stage(execution, target, plan, OptionalDouble.of(format.maxFilterRatio()))
                .tally();
    }

    void checkRatio(Tally tally) {
        if (tally.exceeds(format.maxFilterRatio())) {
            throw ErrorCode.BAD_VALUE.error(
                    "too many filtered rows: %s of %s, and max_filter_ratio is %s. Nothing was loaded. %s",
                    tally.rejected(),
                    tally.accepted() + tally.rejected(),
                    format.maxFilterRatio(),
                    tally.reasons().get(0));
        }
    }

    private QueryPlan plan(String fileId, @Nullable Node node) {
        TextReading reading = new TextReading(
                format.gzip(),
                statement.fields().isEmpty() ? mapping.fieldNames() : List.of(),
                mapping.datetimeFields(),
                execution.timeZone().getId(),
                json);
        Input text = new Input.Text(fileId, mapping.fieldCount(), format.text(), reading);
        SqlNode condition =
                where == null ? null : LoadCondition.overFields(where, mapping.values(), target.table(), execution);
        return queries.plan(
                execution,
                Nodes.select(mapping.selectList(), TableReference.of(new ObjectName(null, FILE)), condition),
                Writes.planOptions(execution.state(), target.table())
                        .bind(FILE, new BoundTable(mapping.fields(), text, node)));
    }
}
