package io.tagus.fe.planner.prune;

import io.tagus.be.api.write.BucketHash;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.planner.scan.Slice;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps only the buckets that a condition's keys hash to, when it leaves each distribution column a few values. */
final class BucketPruning {
    /** More keys than this reach nearly every bucket anyway. */
    private static final int MOST_KEYS = 10_000;

    private final List<List<@Nullable Object>> keys;
    private final Map<Integer, BitSet> keptByBucketCount = new HashMap<>();

    private BucketPruning(List<List<@Nullable Object>> keys) {
        this.keys = keys;
    }

    /** Empty if a matching row may be in any bucket. */
    static Optional<BucketPruning> of(Table table, Condition condition) {
        List<Column> columns = table.schema().columnsOf(table.distribution().hashFieldIds());
        if (columns.isEmpty()) {
            return Optional.empty();
        }
        List<List<@Nullable Object>> keys = List.of(List.of());
        for (Column column : columns) {
            ValueSet possible = condition.valuesOf(table.schema().columns().indexOf(column));
            Optional<List<Point>> points = possible.points();
            if (points.isEmpty() || (long) keys.size() * points.get().size() > MOST_KEYS) {
                return Optional.empty();
            }
            List<@Nullable Object> values = new ArrayList<>();
            points.get().forEach(point -> point.as(column.type()).ifPresent(values::add));
            if (possible.hasNull()) {
                values.add(null);
            }
            keys = extend(keys, values);
        }
        return Optional.of(new BucketPruning(keys));
    }

    Slice prune(Slice slice) {
        List<Long> byBucket = slice.partition().tabletIds();
        BitSet kept = keptByBucketCount.computeIfAbsent(byBucket.size(), this::bucketsAmong);
        Set<Long> keptIds = kept.stream().mapToObj(byBucket::get).collect(Collectors.toSet());
        return slice.withTablets(slice.tablets().stream()
                .filter(tablet -> keptIds.contains(tablet.id()))
                .toList());
    }

    private BitSet bucketsAmong(int count) {
        BitSet buckets = new BitSet();
        keys.forEach(key -> buckets.set(BucketHash.bucket(key, count)));
        return buckets;
    }

    private static List<List<@Nullable Object>> extend(
            List<List<@Nullable Object>> prefixes, List<@Nullable Object> values) {
        List<List<@Nullable Object>> keys = new ArrayList<>();
        for (List<@Nullable Object> prefix : prefixes) {
            for (Object value : values) {
                List<@Nullable Object> key = new ArrayList<>(prefix);
                key.add(value);
                keys.add(key);
            }
        }
        return keys;
    }
}
