package io.tagus.fe.engine.view;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.MaterializedView.Baseline;
import io.tagus.fe.catalog.model.Relation;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.engine.query.Queries;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.parser.SqlParser;
import io.tagus.fe.planner.ResolvedQuery;
import io.tagus.fe.planner.delta.IncrementalPlan;

/**
 * A view's query as one statement sees it, with that statement's rights checked.
 *
 * @param baseline what rows made from it would stand for
 */
public record ViewQuery(ResolvedQuery resolved, Baseline baseline) {
    public static ViewQuery analyze(Queries queries, Execution execution, String sql) {
        ResolvedQuery resolved = queries.analyze(execution, new SqlParser().parseQuery(sql));
        for (Relation relation : resolved.relations()) {
            if (relation instanceof Stream) {
                throw ErrorCode.UNSUPPORTED.error(
                        "A materialized view over a stream is not supported. Read the table of '%s' instead.",
                        relation.name());
            }
        }
        return new ViewQuery(resolved, Baselines.of(execution.state(), resolved.relations()));
    }

    /** @throws io.tagus.common.TagusException UNSUPPORTED, naming what in the query cannot be maintained */
    public IncrementalPlan incrementalPlan() {
        return IncrementalPlan.of(resolved.rel(), resolved.volatileCalls(), IncrementalPlan.Options.NONE);
    }
}
