package io.tagus.fe.cluster.allocator;

/** Only a node that answers heartbeats takes a replica. */
record LivenessDecider() implements Decider {
    private static final Decision YES = new Decision(Verdict.YES, "liveness", "it is alive");

    @Override
    public Decision canPlace(Replica replica, NodeState target, ClusterState state) {
        return target.isAlive()
                ? YES
                : new Decision(Verdict.NO, YES.decider(), "it is not alive (" + target.failure() + ")");
    }
}
