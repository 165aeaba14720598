package io.tagus.fe.cluster.allocator.decider;

import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.allocator.model.NodeState;
import java.util.regex.Pattern;

/** A tablet's replicas prefer distinct hosts. Each loopback backend stands for a host of its own. */
record HostDecider(boolean sharingAllowed) implements Decider {
    private static final Pattern LOOPBACK =
            Pattern.compile("localhost|127(\\.\\d{1,3}){3}|::1|(0{1,4}:){7}0{0,3}1", Pattern.CASE_INSENSITIVE);
    private static final Decision YES = new Decision(Verdict.YES, "host", "no other replica shares its host");
    private static final Decision ALLOWED =
            new Decision(Verdict.YES, YES.decider(), "allow_replica_on_same_host is set");

    @Override
    public Decision canPlace(Replica replica, NodeState target, Traffic traffic) {
        if (sharingAllowed) {
            return ALLOWED;
        }
        Node node = target.node();
        for (Node peer : replica.peers()) {
            if (peer.id() != node.id()
                    && peer.host().equalsIgnoreCase(node.host())
                    && !LOOPBACK.matcher(node.host()).matches()) {
                return new Decision(
                        Verdict.AVOID, YES.decider(), "backend " + peer.id() + " has a replica on the same host");
            }
        }
        return YES;
    }

    @Override
    public Decision canRemain(Replica replica, NodeState holder, Traffic traffic) {
        return canPlace(replica, holder, traffic);
    }

    /** A move within a host crowds it no more than before. */
    @Override
    public Decision canRebalance(Replica replica, NodeState from, NodeState target, Traffic traffic) {
        return from.node().host().equalsIgnoreCase(target.node().host())
                ? YES
                : canPlace(replica, target, traffic).strictly();
    }
}
