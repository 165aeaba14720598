package io.tagus.fe.cluster.allocator.decider;

import io.tagus.fe.cluster.allocator.model.NodeState;

/** One rule of placement. It is asked for every replica, so a YES should cost no more than a comparison. */
public interface Decider {
    /** May the replica go to the node? */
    Decision canPlace(Replica replica, NodeState target, Traffic traffic);

    /** May it stay there? After NO it has to leave; after AVOID it leaves if a better node can take it. */
    Decision canRemain(Replica replica, NodeState holder, Traffic traffic);

    /** May it go there although it could stay on {@code from}? */
    default Decision canRebalance(Replica replica, NodeState from, NodeState target, Traffic traffic) {
        return canPlace(replica, target, traffic).strictly();
    }
}
