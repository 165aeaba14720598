package io.tagus.fe.cluster.allocator;

import io.tagus.fe.cluster.allocator.decider.Decision;
import io.tagus.fe.cluster.allocator.decider.Verdict;
import io.tagus.fe.cluster.allocator.model.Copy;
import io.tagus.fe.cluster.allocator.model.NodeState;

/**
 * A replica on its node.
 *
 * @param stay the worst that a decider said about its staying there
 */
record Holder(Copy copy, NodeState node, Decision stay) {
    /** Whether it serves reads and takes writes. */
    boolean isGood() {
        return node.isAlive() && copy.state() == Copy.State.COMPLETE;
    }

    /** Whether it is where a replica should be, whatever state it is in. */
    boolean isFit() {
        return stay.verdict() != Verdict.NO && !copy.unwanted();
    }

    boolean isLive(Copy.State state) {
        return node.isAlive() && copy.state() == state;
    }

    /** Whether it counts in the number of replicas that a write needs a majority of. */
    boolean votes() {
        return copy.state() != Copy.State.CLONING;
    }

    boolean isLeaving() {
        return node.node().decommissioning() || copy.unwanted();
    }

    boolean isIn(String group) {
        return node.group().equals(group);
    }
}
