package io.tagus.fe.parser.statement;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code DISTRIBUTED BY}.
 *
 * @param hashColumns empty for RANDOM
 * @param buckets null if omitted or AUTO
 */
public record DistributionClause(
        List<String> hashColumns, @Nullable Integer buckets) {}
