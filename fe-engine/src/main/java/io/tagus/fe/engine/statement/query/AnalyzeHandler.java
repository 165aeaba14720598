package io.tagus.fe.engine.statement.query;

import io.tagus.fe.engine.query.Engines;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.statement.Handler;
import io.tagus.fe.parser.statement.Explain;
import io.tagus.fe.parser.statement.Query;
import io.tagus.fe.planner.context.OutputColumn;
import java.util.List;

/** EXPLAIN ANALYZE, which runs its query. It leaves a plain EXPLAIN to another handler. */
public record AnalyzeHandler(Engines engines, ExplainHandler plain) implements Handler<Explain> {
    @Override
    public Result execute(Explain statement, Execution execution) {
        return (statement.analyze() && statement.statement() instanceof Query query)
                ? ExplainHandler.rows(engines.analyze(execution, query.query(), statement.verbose()))
                : plain.execute(statement, execution);
    }

    @Override
    public List<OutputColumn> describe(Explain statement, Execution execution) {
        return plain.describe(statement, execution);
    }
}
