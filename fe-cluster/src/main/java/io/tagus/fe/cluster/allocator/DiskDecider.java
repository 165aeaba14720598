package io.tagus.fe.cluster.allocator;

/** Keeps replicas away from disks that are filling up. */
record DiskDecider(DiskLimits limits) implements Decider {
    private static final Decision YES = new Decision(Verdict.YES, "disk", "its disk has room");

    @Override
    public Decision canPlace(Replica replica, NodeState target, ClusterState state) {
        long percent = target.diskUsedPercent();
        if (percent > limits.floodPercent() && target.diskFreeBytes() < limits.floodFreeBytes()) {
            return over(Verdict.NO, percent, limits.floodPercent());
        }
        return percent > limits.highPercent() ? over(Verdict.AVOID, percent, limits.highPercent()) : YES;
    }

    private static Decision over(Verdict verdict, long percent, long limit) {
        return new Decision(
                verdict, YES.decider(), "its disk is " + percent + "% full, over the limit of " + limit + "%");
    }
}
