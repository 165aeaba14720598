package io.tagus.fe.server.wiring;

import io.tagus.common.settings.Setting;
import io.tagus.fe.engine.query.Queries;
import io.tagus.fe.engine.statement.query.ExplainHandler;
import io.tagus.fe.engine.statement.query.SelectHandler;
import io.tagus.fe.parser.statement.Explain;
import io.tagus.fe.parser.statement.Query;
import io.tagus.fe.planner.PlanOptions;
import java.util.List;

/** Builds what plans and runs queries. */
public final class QueryWiring {
    public static final List<Setting<?>> SETTINGS = List.of();

    private QueryWiring() {}

    public static Queries wire(Core core) {

        Queries queries = new Queries(
                core.systemTables(), core.cluster(), core.frontendRunner(), core.locations(), core.random());
        queries.explanations()
                .add(
                        Query.class,
                        (statement, execution) -> queries.plan(execution, statement.query(), PlanOptions.READ));
        core.handlers().add(Query.class, new SelectHandler(queries));
        core.handlers().add(Explain.class, new ExplainHandler(queries.explanations()));
        return queries;
    }
}
