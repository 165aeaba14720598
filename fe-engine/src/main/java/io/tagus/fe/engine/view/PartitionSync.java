package io.tagus.fe.engine.view;

import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.change.PartitionDefinition;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.MaterializedView;
import io.tagus.fe.catalog.model.MaterializedView.Baseline;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.rights.Access;
import io.tagus.fe.catalog.stream.MaterializedViews;
import io.tagus.fe.cluster.table.TableCreator;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Adds and drops partitions of a view's storage, until their bounds are those that it should have. */
public record PartitionSync(TableCreator creator, Access access, long storageId, List<ViewPartition> wanted)
        implements CatalogChange {
    boolean isNeeded(CatalogState state) {
        return !present(state).equals(wantedBounds());
    }

    @Override
    public void applyTo(Draft draft) {
        Table storage = draft.state().get(Table.class, storageId);
        Set<Bounds> kept = wantedBounds();
        if (!present(draft.state()).containsAll(kept)) {
            // A default partition may hold rows of the new ones, so it starts again too.
            kept.remove(new Bounds.Rest());
        }
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Partition partition : draft.state().partitions(storage)) {
            if (kept.contains(partition.bounds())) {
                names.add(partition.name());
            } else {
                draft.remove(partition);
            }
        }
        forgetAllBut(names, draft, storage);
        Set<Bounds> present = present(draft.state());
        List<PartitionDefinition> added = new ArrayList<>();
        for (ViewPartition partition : wanted) {
            if (!present.contains(partition.bounds())) {
                String name = partition.wantedName();
                for (int n = 2; !names.add(name); n++) {
                    name = partition.wantedName() + "_" + n;
                }
                added.add(PartitionDefinition.of(name, partition.bounds()));
            }
        }
        if (!added.isEmpty()) {
            creator.addPartitions(draft, storage, added, access);
        }
    }

    /** A new partition with the name of a dropped one must not pass for built. */
    private static void forgetAllBut(Set<String> names, Draft draft, Table storage) {
        MaterializedView view = MaterializedViews.of(draft.state(), storage).orElseThrow();
        Baseline baseline = view.baseline();
        if (baseline != null) {
            Map<String, List<Long>> partitions = new TreeMap<>(baseline.partitions());
            partitions.keySet().retainAll(names);
            draft.put(view.withBaseline(
                    new Baseline(baseline.inputs(), baseline.plainViews(), partitions, baseline.invalidation())));
        }
    }

    private Set<Bounds> wantedBounds() {
        return wanted.stream().map(ViewPartition::bounds).collect(Collectors.toCollection(HashSet::new));
    }

    private Set<Bounds> present(CatalogState state) {
        return state.partitions(state.get(Table.class, storageId)).stream()
                .map(Partition::bounds)
                .collect(Collectors.toSet());
    }
}
