package io.tagus.fe.engine.query;

import io.tagus.fe.planner.PrunedQuery;
import io.tagus.fe.planner.QueryPlan;
import io.tagus.fe.planner.fragment.Backends;
import org.jspecify.annotations.Nullable;

/** A client's SELECT, which any number of statements may run on DuckDB. It runs in its optimistic form until that has failed. */
final class PlannedSelect {
    private final PrunedQuery query;
    private @Nullable PrunedQuery optimistic;
    private @Nullable QueryPlan last;

    /** @param optimistic whether it may fail with OUT_OF_RANGE where the query would not */
    record Attempt(QueryPlan plan, boolean optimistic) {}

    PlannedSelect(PrunedQuery query) {
        this.query = query;
        this.optimistic = query.optimistic().orElse(null);
    }

    PrunedQuery query() {
        return query;
    }

    synchronized Attempt placedOn(Backends backends) {
        last = last != null ? last.placedOn(backends) : (optimistic != null ? optimistic : query).placedOn(backends);
        return new Attempt(last, optimistic != null);
    }

    synchronized void giveUpOptimism() {
        if (optimistic != null) {
            optimistic = null;
            last = null;
        }
    }
}
