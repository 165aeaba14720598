package io.tagus.fe.catalog.model;

import io.tagus.common.type.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Tables that keep bucket i of every partition on the same backends. It lives from its first table to its last.
 *
 * @param databaseId {@link Entity#ROOT} for a global group
 * @param columnTypes those of the first table's distribution columns
 * @param bucketMap for each bucket, the ids of the backends that should hold it; a dropped backend stays in it until the
 *     allocator has found another
 */
public record ColocationGroup(
        long id,
        long databaseId,
        String name,
        List<ColumnType> columnTypes,
        Allocation allocation,
        List<List<Long>> bucketMap)
        implements Entity {
    /** A name that starts so is that of a group which tables of every database may join. */
    public static final String GLOBAL_PREFIX = "__global__";

    public ColocationGroup {
        columnTypes = List.copyOf(columnTypes);
        bucketMap = bucketMap.stream().map(List::copyOf).toList();
    }

    /** The group that a table of a database means by a name. */
    public static Name nameKey(long databaseId, String name) {
        return new Name(ColocationGroup.class, name.startsWith(GLOBAL_PREFIX) ? ROOT : databaseId, name);
    }

    @Override
    public List<Long> owners() {
        return List.of(databaseId);
    }

    @Override
    public Optional<Name> uniqueName() {
        return Optional.of(nameKey(databaseId, name));
    }

    public boolean isGlobal() {
        return databaseId == ROOT;
    }

    public int buckets() {
        return bucketMap.size();
    }

    public ColocationGroup withAllocation(Allocation next) {
        return new ColocationGroup(id, databaseId, name, columnTypes, next, bucketMap);
    }

    public ColocationGroup withBucket(int bucket, List<Long> backendIds) {
        List<List<Long>> next = new ArrayList<>(bucketMap);
        next.set(bucket, backendIds);
        return new ColocationGroup(id, databaseId, name, columnTypes, allocation, next);
    }
}
