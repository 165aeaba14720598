package io.tagus.fe.engine.statement.ddl;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.change.PartitionDefinition;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.parser.statement.PartitionClause;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the partitions of a statement into definitions. Their values are checked when they are added. */
final class PartitionDefinitions {
    private PartitionDefinitions() {}

    /** @param limit the most partitions that a series may bring the list to */
    static List<PartitionDefinition> of(@Nullable PartitionClause clause, List<Column> columns, long limit) {
        if (clause == null) {
            return List.of();
        }
        List<PartitionDefinition> definitions = new ArrayList<>();
        for (PartitionClause.Item item : clause.items()) {
            if (item instanceof PartitionClause.Named named) {
                definitions.add(of(named, null));
            } else if (clause.kind() == PartitionClause.Kind.RANGE && columns.size() == 1) {
                PartitionSeries series = new PartitionSeries((PartitionClause.Series) item, columns.get(0));
                definitions.addAll(series.expand(limit - definitions.size()));
            } else {
                throw ErrorCode.INVALID.error("FROM ... TO ... INTERVAL needs PARTITION BY RANGE on one column");
            }
        }
        return definitions;
    }

    static PartitionDefinition of(PartitionClause.Named partition, @Nullable Integer buckets) {
        return new PartitionDefinition(partition.name(), extent(partition.bound()), buckets, partition.properties());
    }

    private static PartitionDefinition.Extent extent(PartitionClause.Bound bound) {
        if (bound instanceof PartitionClause.LessThan lessThan) {
            return new PartitionDefinition.LessThan(lessThan.upper());
        }
        if (bound instanceof PartitionClause.Between between) {
            return new PartitionDefinition.Fixed(new Bounds.Range(between.lower(), between.upper()));
        }
        return new PartitionDefinition.Fixed(
                bound instanceof PartitionClause.In in ? new Bounds.Listed(in.tuples()) : new Bounds.Rest());
    }
}
