package io.tagus.fe.cluster.allocator;

import io.tagus.fe.cluster.allocator.decider.Deciders;
import io.tagus.fe.cluster.allocator.decider.DiskLimits;

/**
 * The settings of the allocator.
 *
 * @param copiesPerNode how many copies a node may receive at once, and how many it may send
 * @param mostAttempts how many copies of a tablet to a node may fail in a row
 * @param repairDelayMillis how long a dead node is waited for, times {@link Priority#delays()}
 * @param colocateDelayMillis how long a dead node keeps its buckets
 * @param mostRepairs how many repairs a round considers in each group
 * @param sharesHosts whether two replicas of a tablet on one host are as good as on two
 */
public record Policy(
        DiskLimits disk,
        int copiesPerNode,
        int mostAttempts,
        long repairDelayMillis,
        long colocateDelayMillis,
        int mostRepairs,
        boolean sharesHosts,
        Balance balance) {
    public static final Policy STANDARD = new Policy(
            new DiskLimits(85, 90, 95, 1L << 30), 2, 5, 60_000, 1_800_000, 2000, false, new Balance(100, true, 0.1));

    /**
     * What is done for balance alone.
     *
     * @param mostMoves how many such moves may run at once; 0 turns them off
     * @param buckets whether colocated buckets move too
     * @param byteTolerance how far a node's bytes may be from its group's mean, as a fraction of it, at no cost
     */
    public record Balance(int mostMoves, boolean buckets, double byteTolerance) {}

    /** The same rules with no waiting: every move starts at once, and no dead node is expected back. */
    public Policy unhurried() {
        int any = Integer.MAX_VALUE;
        Balance unlimited = new Balance(balance.mostMoves() == 0 ? 0 : any, balance.buckets(), balance.byteTolerance());
        return new Policy(disk, any, mostAttempts, 0, 0, any, sharesHosts, unlimited);
    }

    public Policy withCopiesPerNode(int copies) {
        return new Policy(
                disk, copies, mostAttempts, repairDelayMillis, colocateDelayMillis, mostRepairs, sharesHosts, balance);
    }

    Deciders deciders() {
        return Deciders.standard(disk, copiesPerNode, mostAttempts, sharesHosts);
    }
}
