package io.tagus.fe.planner.pushdown;

import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.core.Aggregate;

/** Aggregate(Gather(a)) becomes Gather(Aggregate(a)) when each group lies in one bucket, whatever its functions are. */
record WholeAggregate(Locality locality) {

    Optional<Rows> apply(Aggregate aggregate, Rows input) {
        List<Integer> groupKeys = aggregate.getGroupSet().asList();
        List<HashKey> keys = input.keys().stream()
                .filter(key -> aggregate.getGroupSets().stream().allMatch(key::groups))
                .flatMap(key -> key.moved(groupKeys::indexOf).stream())
                .toList();
        if (keys.isEmpty() || !locality.keepBucketsTogether(input.reads().spread())) {
            return Optional.empty();
        }
        Aggregate whole = (Aggregate) aggregate.copy(aggregate.getTraitSet(), List.of(input.rel()));
        return Optional.of(Rows.spread(Strategy.COLOCATE.mark(whole), input.reads(), keys));
    }
}
