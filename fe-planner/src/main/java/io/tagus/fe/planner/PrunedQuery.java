package io.tagus.fe.planner;

import io.tagus.fe.planner.context.OutputColumn;
import io.tagus.fe.planner.fragment.Backends;
import io.tagus.fe.planner.fragment.Fragmenter;
import io.tagus.fe.planner.fragment.ReplicaChooser;
import io.tagus.fe.planner.fragment.RootRule;
import io.tagus.fe.planner.scan.TabletScan;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;

/** A query that lacks only the place where it runs. It can be placed again when a backend fails. */
public record PrunedQuery(
        RelNode rel, List<OutputColumn> columns, List<TabletScan> scans, RootRule rootRule, boolean colocates) {
    public QueryPlan placedOn(Backends backends) {
        return placedOn(backends, rel);
    }

    /** A quicker plan that gives the same rows, or else fails with OUT_OF_RANGE before its first; empty if there is none. */
    public Optional<QueryPlan> optimisticallyOn(Backends backends) {
        return exclusively(() -> NarrowProducts.apply(rel)).map(narrow -> placedOn(backends, narrow));
    }

    private QueryPlan placedOn(Backends backends, RelNode onOneBackend) {
        Fragmenter.Cutter cutter = new Fragmenter.Cutter(rel, onOneBackend, scans, colocates);
        return new QueryPlan(
                columns, scans, now -> exclusively(() -> cutter.cut(new ReplicaChooser(now, rootRule))), backends);
    }

    /** Works on its operators. Statements may share them, but Calcite serves one thread at a time. */
    public <T> T exclusively(Supplier<T> work) {
        RelOptCluster cluster = rel.getCluster();
        synchronized (cluster) {
            // This also tells the provider to the calling thread.
            cluster.setMetadataProvider(Objects.requireNonNull(cluster.getMetadataProvider()));
            return work.get();
        }
    }
}
