package io.tagus.fe.planner;

import io.tagus.fe.planner.scan.BoundTable;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a statement asks of its query's plan.
 *
 * @param writes whether the root writes the rows. It is then a backend that takes loads, even if no table is read
 * @param preferredNodeIds the roots to choose, other things being equal
 * @param boundTables by the unqualified names that read them, ahead of any table of the catalog
 * @param changedTableId the target of an UPDATE or DELETE, which the statement may read without SELECT_PRIV
 * @param showsHidden whether {@code *} takes in the hidden columns of the tables and streams that the query names
 */
public record PlanOptions(
        boolean writes,
        Set<Long> preferredNodeIds,
        Map<String, BoundTable> boundTables,
        @Nullable Long changedTableId,
        boolean showsHidden) {
    public static final PlanOptions READ = new PlanOptions(false, Set.of(), Map.of(), null, false);
    public static final PlanOptions READ_WITH_HIDDEN = new PlanOptions(false, Set.of(), Map.of(), null, true);

    public static PlanOptions forWrite(Set<Long> preferredNodeIds) {
        return new PlanOptions(true, Set.copyOf(preferredNodeIds), Map.of(), null, false);
    }

    public PlanOptions bind(String name, BoundTable table) {
        Map<String, BoundTable> tables = new HashMap<>(boundTables);
        tables.put(name, table);
        return new PlanOptions(writes, preferredNodeIds, Map.copyOf(tables), changedTableId, showsHidden);
    }

    public PlanOptions changing(long tableId) {
        return new PlanOptions(writes, preferredNodeIds, boundTables, tableId, showsHidden);
    }
}
