package io.tagus.fe.planner.pushdown;

import io.tagus.fe.planner.function.DuckDbAggregate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Aggregate(Gather(a)) becomes Merge(Gather(Partial(a))). The backends group by all the keys of the grouping sets, and
 * the root forms the sets. A call that ignores duplicates is left to the root, and its arguments become keys too.
 */
record PartialAggregate(Locality locality) {

    Optional<Rows> apply(Aggregate aggregate, Rows input) {
        List<AggregateCall> calls = aggregate.getAggCallList();
        if (!calls.stream().allMatch(call -> SplitCall.canSplit(call) || needsOnlyKeys(call))) {
            return Optional.empty();
        }
        boolean disjoint = hasDisjointValues(aggregate, input);
        Predicate<AggregateCall> splits = call -> SplitCall.canSplit(call) && (disjoint || !call.isDistinct());
        ImmutableBitSet.Builder keyBuilder = aggregate.getGroupSet().rebuild();
        calls.stream().filter(splits.negate()).forEach(call -> keyBuilder.addAll(columnsOf(call)));
        ImmutableBitSet keys = keyBuilder.build();
        if (keys.isEmpty() && calls.isEmpty()) {
            return Optional.empty();
        }

        List<AggregateCall> partials = new ArrayList<>();
        List<AggregateCall> merges = new ArrayList<>();
        for (AggregateCall call : calls) {
            if (splits.test(call)) {
                SplitCall split = new SplitCall(call, input.rel());
                List<Integer> places = new ArrayList<>();
                for (AggregateCall partial : split.partials()) {
                    if (!partials.contains(partial)) {
                        partials.add(partial);
                    }
                    places.add(keys.cardinality() + partials.indexOf(partial));
                }
                merges.add(split.merge(places));
            } else {
                merges.add(overKeys(call, keys));
            }
        }
        RelNode partial = LogicalAggregate.create(input.rel(), Strategy.PARTIAL.hints(), keys, null, partials);
        RelNode merge = LogicalAggregate.create(
                new Gather(partial, input.reads()),
                Strategy.MERGE.hints(),
                within(keys, aggregate.getGroupSet()),
                aggregate.getGroupSets().stream().map(set -> within(keys, set)).toList(),
                merges);
        return Optional.of(Rows.onRoot(merge, aggregate));
    }

    private static boolean needsOnlyKeys(AggregateCall call) {
        return call.isDistinct()
                || call.getAggregation().getKind() == SqlKind.GROUPING
                || (call.getAggregation() instanceof DuckDbAggregate own && own.ignoresDuplicates());
    }

    /**
     * Whether the DISTINCT calls can be added up like any others, because no value is in two partial rows of a group:
     * it is on one backend, and the backends group by the query's own keys alone.
     */
    private boolean hasDisjointValues(Aggregate aggregate, Rows input) {
        List<AggregateCall> keyed = aggregate.getAggCallList().stream()
                .filter(PartialAggregate::needsOnlyKeys)
                .toList();
        return !keyed.isEmpty()
                && aggregate.getGroupType() == Aggregate.Group.SIMPLE
                && keyed.stream()
                        .allMatch(call -> SplitCall.canSplit(call)
                                && input.keys().stream()
                                        .anyMatch(key -> call.getArgList().containsAll(key.columns())))
                && locality.keepBucketsTogether(input.reads().spread());
    }

    private static ImmutableBitSet columnsOf(AggregateCall call) {
        return ImmutableBitSet.of(call.getArgList())
                .union(ImmutableBitSet.of(call.getCollation().getKeys()))
                .union(call.hasFilter() ? ImmutableBitSet.of(call.filterArg) : ImmutableBitSet.of());
    }

    private static AggregateCall overKeys(AggregateCall call, ImmutableBitSet keys) {
        return call.withArgList(call.getArgList().stream().map(keys::indexOf).toList())
                .withFilter(call.hasFilter() ? keys.indexOf(call.filterArg) : -1)
                .withCollation(RelCollations.of(call.getCollation().getFieldCollations().stream()
                        .map(key -> key.withFieldIndex(keys.indexOf(key.getFieldIndex())))
                        .toList()));
    }

    private static ImmutableBitSet within(ImmutableBitSet keys, ImmutableBitSet columns) {
        return ImmutableBitSet.of(columns.asList().stream().map(keys::indexOf).toList());
    }
}
