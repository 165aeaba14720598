package io.tagus.fe.cluster.allocator;

import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.cluster.allocator.decider.NodeDecision;
import java.util.List;

/** The allocator's answer for a set of new tablets: nodes for all of them, or the reasons why there are too few. */
public sealed interface Placement {
    /** @param tablets for each tablet, in the order asked, the nodes that take its replicas */
    record Placed(List<List<NodeDecision>> tablets) implements Placement {
        public List<List<Long>> backendIds() {
            return tablets.stream()
                    .map(replicas ->
                            replicas.stream().map(chosen -> chosen.node().id()).toList())
                    .toList();
        }
    }

    /**
     * A group could take only {@code found} of a tablet's replicas.
     *
     * @param nodes why no node of the cluster takes the next one
     */
    record Refused(Allocation allocation, String group, int found, List<NodeDecision> nodes) implements Placement {}
}
