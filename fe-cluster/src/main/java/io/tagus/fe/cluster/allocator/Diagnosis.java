package io.tagus.fe.cluster.allocator;

import io.tagus.fe.cluster.allocator.decider.Decision;
import io.tagus.fe.cluster.allocator.decider.Replica;
import io.tagus.fe.cluster.allocator.model.Copy;
import io.tagus.fe.cluster.allocator.model.Health;
import io.tagus.fe.cluster.allocator.model.NodeState;
import io.tagus.fe.cluster.allocator.model.Priority;
import io.tagus.fe.cluster.allocator.model.TabletState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Predicate;

/** How one tablet's replicas stand to its allocation. */
final class Diagnosis {
    private final TabletState tablet;
    private final List<Holder> holders;
    private final int wanted;
    private final int good;
    private final List<String> shortGroups = new ArrayList<>(0);
    private final Health health;
    private final Priority priority;

    Diagnosis(Round round, TabletState tablet) {
        this.tablet = tablet;
        this.holders = new ArrayList<>(tablet.copies().size());
        for (Copy copy : tablet.copies()) {
            NodeState node = round.node(copy.nodeId());
            holders.add(new Holder(copy, node, stay(round, tablet, node)));
        }
        int total = 0;
        for (Map.Entry<String, Integer> share : tablet.allocation().replicas().entrySet()) {
            total += share.getValue();
            if (lacking(share.getKey()) > 0) {
                shortGroups.add(share.getKey());
            }
        }
        this.wanted = total;
        this.good = count(Holder::isGood);
        this.health = health(round);
        boolean urgent = health != Health.HEALTHY && round.activity().urgent().contains(tablet.id());
        this.priority = urgent ? Priority.VERY_HIGH : usualPriority();
    }

    /** The worst that the deciders say about a replica staying on its node. */
    static Decision stay(Round round, TabletState tablet, NodeState node) {
        return round.deciders().worstToRemain(held(round, tablet, node), node, round.traffic());
    }

    static Replica held(Round round, TabletState tablet, NodeState node) {
        return round.replica(tablet, groupFor(tablet, node), round.peers(tablet, node.id()), tablet.bytes(), null);
    }

    /** The node's own group if the allocation names it, and otherwise one that it does. */
    static String groupFor(TabletState tablet, NodeState node) {
        SortedMap<String, Integer> shares = tablet.allocation().replicas();
        return shares.containsKey(node.group()) ? node.group() : shares.firstKey();
    }

    TabletState tablet() {
        return tablet;
    }

    List<Holder> holders() {
        return holders;
    }

    Health health() {
        return health;
    }

    Priority priority() {
        return priority;
    }

    int wanted() {
        return wanted;
    }

    /** The groups with too few good replicas that may stay. */
    List<String> shortGroups() {
        return shortGroups;
    }

    /** How many good replicas a group lacks; negative if it has more than it needs. */
    int lacking(String group) {
        return share(group) - count(holder -> holder.isGood() && holder.isFit() && holder.isIn(group));
    }

    int share(String group) {
        return tablet.allocation().replicas().getOrDefault(group, 0);
    }

    /** Whether it has fewer good replicas than its allocation's total, wherever they are. */
    boolean isUnderReplicated() {
        return good < wanted;
    }

    boolean hasMajority() {
        return good > Math.max(wanted, count(Holder::votes)) / 2;
    }

    int count(Predicate<Holder> test) {
        int count = 0;
        for (Holder holder : holders) {
            count += test.test(holder) ? 1 : 0;
        }
        return count;
    }

    private Health health(Round round) {
        if (shortGroups.isEmpty() && holders.size() == wanted) {
            return Health.HEALTHY;
        }
        if (good == 0 && tablet.needsSource()) {
            return Health.UNRECOVERABLE;
        }
        int lagging = count(holder -> holder.isLive(Copy.State.LAGGING));
        if (isUnderReplicated() && lagging > 0) {
            return Health.VERSION_INCOMPLETE;
        }
        if (tablet.bucket() != null) {
            return shortGroups.isEmpty() ? Health.COLOCATE_REDUNDANT : Health.COLOCATE_MISMATCH;
        }
        if (isUnderReplicated()) {
            boolean bad = count(holder -> holder.isLive(Copy.State.BAD)) > 0;
            return bad && !hasFreeNode(round) ? Health.FORCE_REDUNDANT : Health.REPLICA_MISSING;
        }
        if (shortGroups.isEmpty()) {
            return Health.REDUNDANT;
        }
        return count(Holder::isLeaving) > 0 ? Health.REPLICA_RELOCATING : Health.REPLICA_MISSING_FOR_TAG;
    }

    private boolean hasFreeNode(Round round) {
        return round.nodes().stream()
                .anyMatch(node -> node.inService()
                        && tablet.pool().includes(node.node())
                        && shortGroups.contains(node.group())
                        && tablet.copyOn(node.id()) == null);
    }

    private Priority usualPriority() {
        return switch (health) {
            case UNRECOVERABLE, VERSION_INCOMPLETE, FORCE_REDUNDANT, REDUNDANT, COLOCATE_REDUNDANT ->
                Priority.VERY_HIGH;
            case REPLICA_MISSING -> hasMajority() ? byEmptyGroup() : Priority.VERY_HIGH;
            case COLOCATE_MISMATCH -> hasMajority() ? Priority.HIGH : Priority.VERY_HIGH;
            case REPLICA_MISSING_FOR_TAG -> Priority.NORMAL;
            case REPLICA_RELOCATING -> count(Holder::isLeaving) * 2 > wanted ? Priority.NORMAL : Priority.LOW;
            case HEALTHY -> Priority.LOW;
        };
    }

    /** The users of a group with no good replica cannot read the tablet. */
    private Priority byEmptyGroup() {
        boolean empty =
                shortGroups.stream().anyMatch(group -> count(holder -> holder.isGood() && holder.isIn(group)) == 0);
        return empty ? Priority.HIGH : Priority.NORMAL;
    }
}
