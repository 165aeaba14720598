package io.tagus.fe.cluster.allocator.decider;

import io.tagus.fe.cluster.allocator.model.NodeState;
import java.util.List;

/** A colocated tablet's replicas belong on the nodes that the bucket map names. */
record ColocationDecider() implements Decider {
    private static final Decision FREE = new Decision(Verdict.YES, "colocation", "the table is not colocated");
    private static final Decision YES = new Decision(Verdict.YES, FREE.decider(), "it holds the tablet's bucket");

    @Override
    public Decision canPlace(Replica replica, NodeState target, Traffic traffic) {
        List<Long> nodes = replica.bucketNodes();
        if (nodes == null) {
            return FREE;
        }
        return nodes.contains(target.id())
                ? YES
                : new Decision(Verdict.NO, FREE.decider(), "the tablet's bucket belongs on backends " + nodes);
    }

    @Override
    public Decision canRemain(Replica replica, NodeState holder, Traffic traffic) {
        return canPlace(replica, holder, traffic);
    }
}
