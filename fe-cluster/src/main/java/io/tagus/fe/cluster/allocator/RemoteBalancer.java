package io.tagus.fe.cluster.allocator;

import io.tagus.fe.cluster.allocator.model.Pool;
import io.tagus.fe.cluster.allocator.model.TabletState;
import java.util.HashMap;
import java.util.Map;

/**
 * Places the tablets that are read through a cache: mounted ones, or those of the shared storage. A move costs a cold
 * cache, so replicas move only to even the nodes' counts and bytes, and the coldest go first. A node that holds local
 * replicas too takes a smaller share.
 */
final class RemoteBalancer implements Balancer {
    private final Round round;
    private final Loads loads;
    private final Repairs repairs;

    RemoteBalancer(Round round, Pool pool) {
        this.round = round;
        this.loads = new Loads(round, pool, Weight.REMOTE, 0);
        this.repairs = new Repairs(round, loads);
        weighLocalReplicas();
    }

    @Override
    public void allocateUnassigned() {
        if (loads.pool() == Pool.SHARED) {
            new BucketMaps(round, Pool.SHARED).plan();
        }
        repairs.diagnose();
        repairs.copyMissing();
    }

    @Override
    public void moveShards() {
        repairs.replaceMisplaced();
    }

    @Override
    public void balance() {
        loads.groups().forEach(group -> new Leveller(round, loads, group).evenNodes());
    }

    /** Each local replica counts as a remote one, up to a fair share, so that a busy node still takes some. */
    private void weighLocalReplicas() {
        if (round.tablets(loads.pool()).isEmpty()) {
            return;
        }
        Map<Long, Integer> local = new HashMap<>();
        for (TabletState tablet : round.tablets(Pool.LOCAL)) {
            tablet.copies().forEach(copy -> local.merge(copy.nodeId(), 1, Integer::sum));
        }
        for (GroupLoad group : loads.groups()) {
            group.handicap(node -> Math.min(local.getOrDefault(node.id(), 0), (int) Math.ceil(group.fairShare())));
        }
    }
}
