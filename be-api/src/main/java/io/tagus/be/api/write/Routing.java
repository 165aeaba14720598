package io.tagus.be.api.write;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which tablet each row goes to. Columns are given by their place in the table. A row goes to the first partition that
 * accepts it; if none does, the write fails with "no partition for this tuple".
 *
 * @param hashColumns what {@link BucketHash} reads; empty for random distribution, where any tablet will do
 * @param growth if present, a row that no partition accepts is reported instead, so that one can be made for it
 */
public record Routing(
        List<Integer> partitionColumns,
        List<Integer> hashColumns,
        List<Partition> partitions,
        @Nullable Growth growth) {
    public Routing(List<Integer> partitionColumns, List<Integer> hashColumns, List<Partition> partitions) {
        this(partitionColumns, hashColumns, partitions, null);
    }

    /**
     * @param unit year, quarter, month, week, day or hour, to whose start a value is cut; null to report it whole
     * @param most how many distinct values to report
     */
    public record Growth(@Nullable String unit, long most) {}

    /** @param tabletIds by bucket; empty if the statement may not write here, so that a row accepted here fails */
    public record Partition(Rule rule, List<Long> tabletIds) {}

    /** Which rows a partition accepts. */
    public sealed interface Rule {}

    /** Every row. */
    public record Any() implements Rule {}

    /**
     * Tuples from {@code lower}, up to but not including {@code upper}. NULL sorts below every value. A bound may be
     * shorter than the tuple, and is then below every tuple that it is a prefix of: an empty lower bound is no bound.
     *
     * @param upper null for no bound
     */
    public record Range(List<Object> lower, @Nullable List<Object> upper) implements Rule {}

    /** The listed tuples, with NULL equal to NULL. */
    public record In(List<List<@Nullable Object>> tuples) implements Rule {}
}
