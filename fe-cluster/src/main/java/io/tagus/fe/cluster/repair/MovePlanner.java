package io.tagus.fe.cluster.repair;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.change.MoveBucket;
import io.tagus.fe.catalog.model.ColocationGroup;
import io.tagus.fe.cluster.allocator.model.Activity;
import io.tagus.fe.cluster.allocator.model.Move;
import io.tagus.fe.cluster.allocator.model.Plan;
import io.tagus.fe.cluster.table.ReplicaPlacer;
import java.util.List;

/** Asks the allocator what to do next. */
public record MovePlanner(Sequencer sequencer, ReplicaPlacer placer, MoveBoard board) {
    /** The buckets that the plan gives new backends are stored before it is returned. */
    Plan plan(CatalogState catalog, List<Move> open) {
        Plan plan = placer.allocator()
                .round(placer.layout(catalog, new Activity(open, board.failures(), board.expedited())));
        if (!plan.buckets().isEmpty()) {
            sequencer.commit(draft -> plan.buckets().forEach((bucket, nodes) -> {
                List<Long> from = catalog.get(ColocationGroup.class, bucket.colocationId())
                        .bucketMap()
                        .get(bucket.index());
                new MoveBucket(bucket.colocationId(), bucket.index(), from, nodes).applyTo(draft);
            }));
        }
        return plan;
    }
}
