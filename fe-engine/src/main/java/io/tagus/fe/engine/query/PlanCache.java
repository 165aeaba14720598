package io.tagus.fe.engine.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.planner.Footprint;
import io.tagus.fe.planner.PlanOptions;
import io.tagus.fe.planner.PrunedQuery;
import io.tagus.fe.planner.QueryPlan;
import io.tagus.fe.planner.fragment.Backends;
import java.time.Duration;
import java.util.Optional;
import org.apache.calcite.sql.SqlNode;

/** The plans of recent SELECTs. Rights are checked and replicas chosen anew for each execution, and no result is kept. */
final class PlanCache {
    /** A plan counts for this much, one for each tablet of its tables, and one for every few characters of its SQL. */
    private static final int WEIGHT_OF_A_PLAN = 400;

    private static final int CHARACTERS_OF_A_WEIGHT = 32;
    private static final int LONGEST_SQL = 256 << 10;
    private static final Duration UNUSED = Duration.ofMinutes(10);

    /** @param optimistic whether the plan may fail with OUT_OF_RANGE where the query would not */
    record Entry(Footprint footprint, PlanOptions options, PrunedQuery query, QueryPlan plan, boolean optimistic) {
        Entry placedOn(Backends backends) {
            return new Entry(footprint, options, query, plan.placedOn(backends), optimistic);
        }

        int weight() {
            return WEIGHT_OF_A_PLAN
                    + footprint.tablets()
                    + plan.fragment().sql().length() / CHARACTERS_OF_A_WEIGHT;
        }
    }

    /** Both go by the identity of the parsed query, which the engine keeps for a text that recurs. */
    private final Cache<SqlNode, Entry> entries;

    private final Cache<SqlNode, Boolean> overflowed =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

    PlanCache(long size) {
        this.entries = Caffeine.newBuilder()
                .weakKeys()
                .maximumWeight(size * WEIGHT_OF_A_PLAN)
                .<SqlNode, Entry>weigher((query, entry) -> entry.weight())
                .expireAfterAccess(UNUSED)
                .executor(Runnable::run)
                .build();
    }

    /** The plan that this statement would make, if it is kept. */
    Optional<Entry> find(Execution execution, SqlNode select, PlanOptions options) {
        return Optional.ofNullable(entries.getIfPresent(select))
                .filter(kept -> kept.options.equals(options)
                        && kept.query.colocates() == Queries.colocates(execution)
                        && (!kept.optimistic || mayBeOptimistic(select))
                        && kept.footprint.holdsFor(Queries.reader(execution)));
    }

    void keep(SqlNode select, Entry entry) {
        if (entry.footprint.isLasting() && entry.plan.fragment().sql().length() <= LONGEST_SQL) {
            entries.put(select, entry);
        }
    }

    boolean mayBeOptimistic(SqlNode select) {
        return overflowed.getIfPresent(select) == null;
    }

    /** This outlasts the query's plans. */
    void giveUpOptimism(SqlNode select) {
        overflowed.put(select, true);
    }
}
