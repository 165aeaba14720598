package io.tagus.fe.engine.query;

import io.tagus.be.api.query.RowCursor;
import io.tagus.be.api.repository.RepositoryLocation;
import io.tagus.be.api.spark.SparkAddress;
import io.tagus.be.api.spark.SparkClient;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.common.settings.Setting;
import io.tagus.common.settings.Settings;
import io.tagus.fe.catalog.change.SparkResources;
import io.tagus.fe.catalog.model.SparkResource;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.session.SystemVariables;
import io.tagus.fe.planner.Explained;
import io.tagus.fe.planner.Footprint;
import io.tagus.fe.planner.KeyPlanner;
import io.tagus.fe.planner.PlanOptions;
import io.tagus.fe.planner.PrunedQuery;
import io.tagus.fe.planner.QueryPlan;
import io.tagus.fe.planner.explain.PlanText;
import io.tagus.fe.planner.fragment.Backends;
import io.tagus.fe.planner.spark.EngineChoice;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Runs a client's SELECT on DuckDB or on Spark. Writes, refreshes and the server's own queries stay on DuckDB. */
public final class Engines {
    public static final Setting<Long> SPARK_MIN_SCAN = Setting.number(
                    "spark_min_scan_mb",
                    102_400,
                    0,
                    1L << 40,
                    "With execution_engine = 'auto', a query whose files have so many MB runs on a Spark resource of its user's groups")
            .asMutable();

    public static final Setting<Long> PLAN_CACHE_SIZE = Setting.number(
            "plan_cache_size", 256, 0, 100_000, "How many plans of SELECTs a frontend keeps, at most; 0 for none");

    private final Queries queries;
    private final PlanCache plans;
    private final Supplier<SparkClient> spark;
    private final @Nullable RepositoryLocation storage;
    private final Settings settings;
    private final RandomGenerator random;

    /**
     * @param spark is first asked when a query goes to Spark
     * @param storage that of cloud mode; null in local mode
     */
    public Engines(
            Queries queries,
            Supplier<SparkClient> spark,
            @Nullable RepositoryLocation storage,
            Settings settings,
            RandomGenerator random) {
        this.queries = queries;
        this.plans = new PlanCache(settings.get(PLAN_CACHE_SIZE));
        this.spark = spark;
        this.storage = storage;
        this.settings = settings;
        this.random = random;
    }

    public Result.Rows run(Execution execution, SqlNode select, PlanOptions options) {
        Optional<QueryPlan> lookup = hasChoice(execution)
                ? Optional.empty()
                : KeyPlanner.plan(select, Queries.reader(execution), options, () -> queries.backends(execution));
        if (lookup.isPresent()) {
            return new Result.Rows(lookup.get().columns(), queries.open(execution, lookup.get()));
        }
        PlanCache.Entry kept = plans.find(execution, select, options).orElse(null);
        Footprint footprint = kept == null ? new Footprint() : kept.footprint();
        PrunedQuery query = kept == null ? queries.prune(execution, select, options, footprint) : kept.query();
        EngineChoice choice = choose(execution, query);
        EngineChoice.OnSpark onSpark = choice.spark();
        if (onSpark != null) {
            return new Result.Rows(query.columns(), open(execution, onSpark));
        }
        PlanCache.Entry placed = onDuckDb(
                execution,
                backends -> kept == null ? place(select, footprint, options, query, backends) : kept.placedOn(backends),
                choice);
        if (wish(execution) == EngineChoice.Wish.SPARK && !query.scans().isEmpty()) {
            execution.warn("The query ran on DuckDB: " + choice.reason());
        }
        return new Result.Rows(query.columns(), open(execution, select, placed));
    }

    private PlanCache.Entry place(
            SqlNode select, Footprint footprint, PlanOptions options, PrunedQuery query, Backends backends) {
        Optional<QueryPlan> optimistic =
                plans.mayBeOptimistic(select) ? query.optimisticallyOn(backends) : Optional.empty();
        PlanCache.Entry entry = new PlanCache.Entry(
                footprint,
                options,
                query,
                optimistic.orElseGet(() -> query.placedOn(backends)),
                optimistic.isPresent());
        plans.keep(select, entry);
        return entry;
    }

    /** An overflow shows as a backend's failure if it does not recur when the backend looks for the cause. */
    private RowCursor open(Execution execution, SqlNode select, PlanCache.Entry placed) {
        try {
            return queries.open(execution, placed.plan());
        } catch (TagusException e) {
            if (!placed.optimistic() || (e.code() != ErrorCode.OUT_OF_RANGE && e.code() != ErrorCode.BACKEND_FAILED)) {
                throw e;
            }
            plans.giveUpOptimism(select);
            return queries.open(execution, placed.query().placedOn(queries.backends(execution)));
        }
    }

    /** The plan, after a line that names the engine wherever there is a choice. It does not reach Spark. */
    public Explained explain(Execution execution, SqlNode select, PlanOptions options) {
        PrunedQuery query = queries.prune(execution, select, options, new Footprint());
        EngineChoice choice = choose(execution, query);
        EngineChoice.OnSpark onSpark = choice.spark();
        Explained plan = onSpark == null
                ? onDuckDb(execution, query::placedOn, choice)
                : verbose -> PlanText.whole(
                        "Spark resource %s, group %s"
                                .formatted(
                                        onSpark.resource().name(),
                                        onSpark.resource().group()),
                        query.rel(),
                        onSpark.fragment(),
                        query.columns(),
                        verbose);
        return hasChoice(execution)
                ? verbose -> Stream.concat(Stream.of(choice.line()), plan.explain(verbose).stream())
                        .toList()
                : plan;
    }

    /** Runs the query, and gives its plan and what each operator did. */
    public List<String> analyze(Execution execution, SqlNode select, boolean verbose) {
        PrunedQuery query = queries.prune(execution, select, PlanOptions.READ, new Footprint());
        EngineChoice choice = choose(execution, query);
        if (choice.spark() != null) {
            throw ErrorCode.UNSUPPORTED.error(
                    "EXPLAIN ANALYZE of a query that runs on Spark is not supported. See Spark's own pages, or SET execution_engine = 'duckdb'.");
        }
        return queries.profile(execution, onDuckDb(execution, query::placedOn, choice), verbose);
    }

    private EngineChoice choose(Execution execution, PrunedQuery query) {
        return query.exclusively(() -> EngineChoice.of(
                query,
                wish(execution),
                resources(execution),
                execution.access().groups(),
                settings.get(SPARK_MIN_SCAN)));
    }

    /** A group may have Spark and no backend, and its users then need to hear why Spark was passed over. */
    private <T> T onDuckDb(Execution execution, Function<Backends, T> place, EngineChoice choice) {
        try {
            return place.apply(queries.backends(execution));
        } catch (TagusException e) {
            if (e.code() != ErrorCode.UNAVAILABLE || !hasChoice(execution)) {
                throw e;
            }
            throw e.code().causedBy(e, "%s Spark does not run the query: %s.", e.getMessage(), choice.reason());
        }
    }

    private RowCursor open(Execution execution, EngineChoice.OnSpark plan) {
        execution.checkCancelled();
        SparkResource resource = plan.resource();
        SparkClient.Run run = spark.get()
                .prepare(new SparkClient.Request(
                        resource.name(),
                        SparkAddress.parse(resource.remote()),
                        plan.fragment(),
                        storage,
                        new UUID(random.nextLong(), random.nextLong())));
        execution.ranIn(resource.group());
        execution.onCancel(run::cancel);
        return QueryCursor.open(execution, () -> RowCursor.over(run), () -> {});
    }

    private static boolean hasChoice(Execution execution) {
        return wish(execution) != EngineChoice.Wish.AUTO
                || !resources(execution).isEmpty();
    }

    /** Like the user's groups, they are those of now, also in a session that holds an earlier moment. */
    private static List<SparkResource> resources(Execution execution) {
        return SparkResources.all(execution.rights());
    }

    private static EngineChoice.Wish wish(Execution execution) {
        Object value = execution
                .session()
                .variables()
                .get(SystemVariables.EXECUTION_ENGINE)
                .value();
        return EngineChoice.Wish.valueOf(String.valueOf(value).toUpperCase(Locale.ROOT));
    }
}
