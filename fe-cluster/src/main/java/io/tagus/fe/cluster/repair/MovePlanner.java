package io.tagus.fe.cluster.repair;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.change.MoveBucket;
import io.tagus.fe.catalog.model.ColocationGroup;
import io.tagus.fe.cluster.allocator.Allocator;
import io.tagus.fe.cluster.allocator.Policy;
import io.tagus.fe.cluster.allocator.model.Activity;
import io.tagus.fe.cluster.allocator.model.Plan;
import io.tagus.fe.cluster.table.ReplicaPlacer;
import java.util.List;
import java.util.Optional;

/** Asks the allocator what to do next. */
public record MovePlanner(Sequencer sequencer, ReplicaPlacer placer) {
    /** A plan looks at every tablet, and a small one is copied sooner than that, so each slot gets this many moves. */
    private static final int MOVES_PER_SLOT = 32;

    int slotsPerBackend() {
        return placer.allocator().policy().copiesPerNode();
    }

    /** The buckets that the plan gives new backends are stored first. Empty if a statement changed their groups meanwhile. */
    Optional<Plan> plan(CatalogState catalog, Activity activity) {
        Policy policy = placer.allocator().policy();
        Plan plan = new Allocator(policy.withCopiesPerNode(policy.copiesPerNode() * MOVES_PER_SLOT))
                .round(placer.layout(catalog, activity));
        try {
            if (!plan.buckets().isEmpty()) {
                sequencer.commit(draft -> plan.buckets().forEach((bucket, nodes) -> {
                    List<Long> from = catalog.get(ColocationGroup.class, bucket.colocationId())
                            .bucketMap()
                            .get(bucket.index());
                    new MoveBucket(bucket.colocationId(), bucket.index(), from, nodes).applyTo(draft);
                }));
            }
            return Optional.of(plan);
        } catch (TagusException e) {
            if (e.code() != ErrorCode.CONFLICT) {
                throw e;
            }
            return Optional.empty();
        }
    }
}
