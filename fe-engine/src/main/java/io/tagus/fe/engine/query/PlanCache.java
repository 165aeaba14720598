package io.tagus.fe.engine.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.planner.Footprint;
import io.tagus.fe.planner.PlanOptions;
import java.time.Duration;
import org.apache.calcite.sql.SqlNode;

/** The plans of recent SELECTs. Rights are checked and replicas chosen anew for each execution, and no result is kept. */
final class PlanCache {
    /** A plan counts for its tables' tablets, and this many more. */
    private static final int WEIGHT_OF_A_PLAN = 400;

    private static final Duration UNUSED = Duration.ofMinutes(10);

    private record Entry(Footprint footprint, PlanOptions options, PlannedSelect select) {}

    private final Queries queries;
    /** By the identity of the parsed query, which the engine keeps for a text that recurs. */
    private final Cache<SqlNode, Entry> entries;

    PlanCache(Queries queries, long size) {
        this.queries = queries;
        this.entries = Caffeine.newBuilder()
                .weakKeys()
                .maximumWeight(size * WEIGHT_OF_A_PLAN)
                .<SqlNode, Entry>weigher((query, entry) -> WEIGHT_OF_A_PLAN + entry.footprint.tablets())
                .expireAfterAccess(UNUSED)
                .executor(Runnable::run)
                .build();
    }

    PlannedSelect plan(Execution execution, SqlNode query, PlanOptions options) {
        Entry kept = entries.getIfPresent(query);
        if (kept != null
                && kept.options.equals(options)
                && kept.select.query().colocates() == Queries.colocates(execution)
                && kept.footprint.holdsFor(Queries.reader(execution))) {
            return kept.select;
        }
        Footprint footprint = new Footprint();
        PlannedSelect select = new PlannedSelect(queries.prune(execution, query, options, footprint));
        if (footprint.isLasting()) {
            entries.put(query, new Entry(footprint, options, select));
        }
        return select;
    }
}
