package io.tagus.fe.cluster.table;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.cluster.allocator.model.NodeState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Places new tablets whose backends are already chosen, such as by a bucket map, and stands in for the unfit ones. */
record BucketPlacer(ReplicaPlacer placer) {
    /**
     * The backends of each bucket: those wanted, as far as they are alive, staying, and in the allocation's groups. The
     * allocator supplies the rest, so that a new tablet can always take a write.
     */
    List<List<Long>> place(CatalogState catalog, Table table, Allocation allocation, List<List<Long>> wanted) {
        Map<Long, String> groups = new HashMap<>();
        for (NodeState state : placer.clusterState(catalog).nodes()) {
            if (state.inService()) {
                groups.put(state.id(), state.group());
            }
        }
        List<List<Long>> kept = wanted.stream()
                .map(backends -> fill(allocation, groups, backends.stream()))
                .toList();
        if (kept.stream().allMatch(backends -> backends.size() == allocation.total())) {
            return kept;
        }
        List<List<Long>> standIns = placer.place(catalog, table, Collections.nCopies(kept.size(), allocation));
        List<List<Long>> placed = new ArrayList<>();
        for (int bucket = 0; bucket < kept.size(); bucket++) {
            // A heartbeat may have come between the two looks at the cluster.
            standIns.get(bucket)
                    .forEach(id -> groups.put(id, catalog.get(Node.class, id).group()));
            placed.add(
                    fill(allocation, groups, Stream.concat(kept.get(bucket).stream(), standIns.get(bucket).stream())));
        }
        return placed;
    }

    /** The first candidates that their groups have a place for. */
    private static List<Long> fill(Allocation allocation, Map<Long, String> groups, Stream<Long> candidates) {
        Map<String, Integer> places = new HashMap<>(allocation.replicas());
        List<Long> taken = new ArrayList<>();
        for (long id : candidates.distinct().toList()) {
            String group = groups.get(id);
            if (group != null && places.merge(group, -1, Integer::sum) >= 0) {
                taken.add(id);
            }
        }
        return taken;
    }
}
