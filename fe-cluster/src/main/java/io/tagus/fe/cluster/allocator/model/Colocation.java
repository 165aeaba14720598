package io.tagus.fe.cluster.allocator.model;

import io.tagus.fe.catalog.model.Allocation;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A colocation group.
 *
 * @param buckets the bucket map: for each bucket, the nodes where its tablets belong
 */
public record Colocation(long id, Allocation allocation, List<List<Long>> buckets) {
    /** This group, with those of the given buckets that are its own on new nodes. */
    public Colocation remapped(Map<Bucket, List<Long>> changes) {
        List<List<Long>> next = IntStream.range(0, buckets.size())
                .mapToObj(index -> changes.getOrDefault(new Bucket(id, index), buckets.get(index)))
                .toList();
        return new Colocation(id, allocation, next);
    }
}
