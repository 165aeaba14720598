package io.tagus.fe.catalog.change;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Drops partitions, and makes temporary ones part of the table in their place. No stream has an offset in those, so
 * each reads them from their first change.
 *
 * @param strictRange whether both sets must hold exactly the same values; otherwise they only may not overlap the rest
 * @param keepsTemporaryNames if not, and there are as many of each, the old names pass to the new partitions in order
 */
public record ReplacePartitions(
        long tableId, List<String> names, List<String> temporaryNames, boolean strictRange, boolean keepsTemporaryNames)
        implements CatalogChange {
    @Override
    public void applyTo(Draft draft) {
        Table table = draft.state().get(Table.class, tableId);
        List<Partition> old = Partitions.named(draft.state(), table, names, false);
        List<Partition> fresh = Partitions.named(draft.state(), table, temporaryNames, true);
        boolean sameValues = outline(old).equals(outline(fresh));
        if (strictRange && !sameValues) {
            throw ErrorCode.INVALID.error(
                    "Partitions %s of table '%s' and temporary partitions %s do not hold the same values. "
                            + "To replace them all the same, add PROPERTIES (\"strict_range\" = \"false\").",
                    names, table.name(), temporaryNames);
        }
        old.forEach(draft::remove);
        if (!sameValues) {
            PartitionSpace space = PartitionSpace.of(draft.state(), table, false);
            fresh.forEach(
                    partition -> space.claim(partition.name(), new PartitionDefinition.Fixed(partition.bounds())));
            Partitions.vacateDefault(draft, table);
        }
        boolean inherits = !keepsTemporaryNames && old.size() == fresh.size();
        for (int i = 0; i < fresh.size(); i++) {
            Partition promoted = fresh.get(i).promotedAt(draft.tso());
            draft.put(inherits ? promoted.withName(old.get(i).name()) : promoted);
        }
    }

    /** Equal for sets of partitions that hold the same values: where two ranges meet, their bounds cancel. */
    private static Map<Object, Integer> outline(List<Partition> partitions) {
        Map<Object, Integer> edges = new HashMap<>();
        for (Partition partition : partitions) {
            if (partition.bounds() instanceof Bounds.Range range) {
                edges.merge(Optional.of(range.lower()), 1, Integer::sum);
                edges.merge(Optional.ofNullable(range.upper()), -1, Integer::sum);
            } else if (partition.bounds() instanceof Bounds.Listed listed) {
                listed.tuples().forEach(tuple -> edges.put(tuple, 1));
            } else {
                edges.put(partition.bounds(), 1);
            }
        }
        edges.values().removeIf(count -> count == 0);
        return edges;
    }
}
