package io.tagus.fe.server.wiring;

import io.tagus.common.settings.Setting;
import io.tagus.fe.engine.query.Engines;
import io.tagus.fe.engine.query.Queries;
import io.tagus.fe.engine.statement.cluster.ResourceStatements;
import io.tagus.fe.engine.statement.query.AnalyzeHandler;
import io.tagus.fe.engine.statement.query.ExplainHandler;
import io.tagus.fe.engine.statement.query.SelectHandler;
import io.tagus.fe.parser.statement.Explain;
import io.tagus.fe.parser.statement.Query;
import io.tagus.fe.parser.statement.ResourceStatement;
import io.tagus.fe.parser.statement.Show;
import io.tagus.fe.planner.PlanOptions;
import java.util.List;

/** Builds what plans and runs queries. */
public final class QueryWiring {
    public static final List<Setting<?>> SETTINGS = List.of(Engines.SPARK_MIN_SCAN, Engines.PLAN_CACHE_SIZE);

    private QueryWiring() {}

    public static Queries wire(Core core) {

        Queries queries = new Queries(
                core.systemTables(), core.cluster(), core.frontendRunner(), core.locations(), core.random());
        Engines engines = new Engines(
                queries,
                new SparkModule(),
                CloudSettings.storage(core.settings()).orElse(null),
                core.settings(),
                core.random());
        queries.explanations()
                .add(
                        Query.class,
                        (statement, execution) -> engines.explain(execution, statement.query(), PlanOptions.READ));
        core.handlers().add(Query.class, new SelectHandler(queries, engines));
        core.handlers().add(Explain.class, new AnalyzeHandler(engines, new ExplainHandler(queries.explanations())));

        ResourceStatements resources = new ResourceStatements(core.sequencer());
        core.handlers().addDdl(ResourceStatement.Create.class, resources::create);
        core.handlers().addDdl(ResourceStatement.Alter.class, resources::alter);
        core.handlers().addDdl(ResourceStatement.Drop.class, resources::drop);
        core.listings().register(Show.Kind.RESOURCES, resources::list);
        return queries;
    }
}
