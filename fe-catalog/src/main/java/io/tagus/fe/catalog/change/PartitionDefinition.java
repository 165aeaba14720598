package io.tagus.fe.catalog.change;

import io.tagus.fe.catalog.model.Bounds;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A partition to be added, as the user described it.
 *
 * @param buckets null for the table's
 */
public record PartitionDefinition(
        String name, Extent extent, @Nullable Integer buckets, Map<String, String> properties) {
    /** Which rows the partition is to hold. */
    public sealed interface Extent {}

    /**
     * A range that starts where the one before it ends.
     *
     * @param upper null for MAXVALUE
     */
    public record LessThan(@Nullable List<String> upper) implements Extent {}

    /** Bounds that do not depend on other partitions. */
    public record Fixed(Bounds bounds) implements Extent {}

    public static PartitionDefinition of(String name, Bounds bounds) {
        return new PartitionDefinition(name, new Fixed(bounds), null, Map.of());
    }
}
