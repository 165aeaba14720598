package io.tagus.fe.engine.query;

import io.tagus.be.api.FragmentRunner;
import io.tagus.be.api.query.RowCursor;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.cluster.snapshot.Locations;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.session.SystemVariables;
import io.tagus.fe.planner.Footprint;
import io.tagus.fe.planner.PlanOptions;
import io.tagus.fe.planner.Planner;
import io.tagus.fe.planner.PrunedQuery;
import io.tagus.fe.planner.QueryPlan;
import io.tagus.fe.planner.ResolvedQuery;
import io.tagus.fe.planner.context.OutputColumn;
import io.tagus.fe.planner.context.SystemTable;
import io.tagus.fe.planner.context.SystemTables;
import io.tagus.fe.planner.fragment.Backends;
import io.tagus.fe.planner.scan.StreamScans;
import java.util.List;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlNode;

/** Plans and runs queries. */
public final class Queries {
    private final SystemTables systemTables;
    private final FragmentRunner frontend;
    private final Locations locations;
    private final Workload workload;
    private final QueryRunner runner;
    private final Explanations explanations = new Explanations();
    private volatile Planner planner;

    /** @param frontend runs the queries that read no tablet */
    public Queries(
            SystemTables systemTables,
            Cluster cluster,
            FragmentRunner frontend,
            Locations locations,
            RandomGenerator random) {

        this.systemTables = systemTables;
        this.frontend = frontend;
        this.locations = locations;
        this.workload = new Workload(cluster, random);
        this.runner = new QueryRunner(cluster, frontend, workload);
        this.planner = new Planner(systemTables, StreamScans.NONE, frontend, locations::locate);
    }

    /** Says how streams are read. Called while the server is wired. */
    public void streams(StreamScans streams) {
        planner = new Planner(systemTables, streams, frontend, locations::locate);
    }

    public Explanations explanations() {
        return explanations;
    }

    /** Resolves names and checks rights. This needs no replica. */
    public ResolvedQuery analyze(Execution execution, SqlNode query, PlanOptions options) {
        return planner.resolve(query, reader(execution), options);
    }

    public ResolvedQuery analyze(Execution execution, SqlNode query) {
        return analyze(execution, query, PlanOptions.READ);
    }

    public List<OutputColumn> describe(Execution execution, SqlNode query) {
        return analyze(execution, query).columns();
    }

    public QueryPlan plan(Execution execution, SqlNode query, PlanOptions options) {
        ResolvedQuery resolved = analyze(execution, query, options);
        return plan(execution, resolved.rel(), resolved.columns(), options);
    }

    /** Plans operators that were built over the execution's catalog value. It keeps to the user's groups, but checks no rights. */
    public QueryPlan plan(Execution execution, RelNode query, PlanOptions options) {
        return plan(execution, query, Planner.columnsOf(query), options);
    }

    /** Starts a plan, and waits for its first rows, so that most errors are thrown from here. */
    public RowCursor open(Execution execution, QueryPlan plan) {
        return runner.open(execution, plan);
    }

    /** Gives a plan to an attempt, and again, placed elsewhere, whenever a backend fails it. */
    public <T> T firstToAnswer(Execution execution, QueryPlan plan, Function<QueryPlan, T> attempt) {
        return runner.firstToAnswer(execution, plan, attempt);
    }

    public Result.Rows run(Execution execution, SqlNode query, PlanOptions options) {
        QueryPlan plan = plan(execution, query, options);
        return new Result.Rows(plan.columns(), open(execution, plan));
    }

    public Result.Rows run(Execution execution, SqlNode query) {
        return run(execution, query, PlanOptions.READ);
    }

    private QueryPlan plan(Execution execution, RelNode query, List<OutputColumn> columns, PlanOptions options) {
        return prune(execution, query, columns, options).placedOn(backends(execution));
    }

    List<String> profile(Execution execution, QueryPlan plan, boolean verbose) {
        return runner.profile(execution, plan, verbose);
    }

    Backends backends(Execution execution) {
        return workload.backends(execution);
    }

    static SystemTable.Reader reader(Execution execution) {
        return new SystemTable.Reader(execution.state(), execution.nowTso(), execution.access(), execution);
    }

    static boolean colocates(Execution execution) {
        return !execution.session().variables().flag(SystemVariables.DISABLE_COLOCATE_PLAN);
    }

    PrunedQuery prune(Execution execution, SqlNode query, PlanOptions options, Footprint footprint) {
        ResolvedQuery resolved = planner.resolve(query, reader(execution), options, footprint);
        return prune(execution, resolved.rel(), resolved.columns(), options);
    }

    private PrunedQuery prune(Execution execution, RelNode query, List<OutputColumn> columns, PlanOptions options) {
        return planner.prune(query, columns, options, colocates(execution), execution.queryId());
    }
}
