package io.tagus.fe.cluster.allocator;

import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.allocator.decider.Decision;
import io.tagus.fe.cluster.allocator.decider.NodeDecision;
import io.tagus.fe.cluster.allocator.decider.Replica;
import io.tagus.fe.cluster.allocator.decider.Verdict;
import io.tagus.fe.cluster.allocator.model.Copy;
import io.tagus.fe.cluster.allocator.model.Health;
import io.tagus.fe.cluster.allocator.model.Move;
import io.tagus.fe.cluster.allocator.model.NodeState;
import io.tagus.fe.cluster.allocator.model.Pool;
import io.tagus.fe.cluster.allocator.model.Priority;
import io.tagus.fe.cluster.allocator.model.TabletState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Chooses the node that gets a tablet's next copy. */
final class Copies {
    private static final int MOST_NODES_EXPLAINED = 8;

    /** The deciders that judge a copy, and not its place. */
    private static final List<String> CATCH_UP_DECIDERS = List.of("retries", "disk", "throttle");

    private final Round round;
    private final Loads loads;
    /** Counted by group, so that a backlog in one does not hold up another. */
    private final Map<String, Integer> considered = new HashMap<>();

    Copies(Round round, Loads loads) {
        this.round = round;
        this.loads = loads;
    }

    /** Plans a copy into a group that is short, or says why there is none. */
    Optional<String> copyOne(Diagnosis found) {
        List<String> obstacles = new ArrayList<>();
        for (String group : found.shortGroups()) {
            if (considered.getOrDefault(group, 0) >= round.policy().mostRepairs()) {
                obstacles.add("other repairs in group '" + group + "' come first");
                continue;
            }
            Optional<String> obstacle = copyInto(found, group);
            if (obstacle.isEmpty()) {
                return obstacle;
            }
            obstacles.add(obstacle.get());
        }
        return catchUpMisplaced(found) ? Optional.empty() : Optional.of(String.join(" ", obstacles));
    }

    /** Moves a healthy tablet's replica off a node that a decider would rather it left, if a better one has room. */
    void relieve(Diagnosis found) {
        TabletState tablet = found.tablet();
        for (Holder holder : found.holders()) {
            NodeState from = holder.node();
            Decision objection = Diagnosis.stay(round, tablet, from);
            GroupLoad group = loads.group(from.group());
            if (objection.verdict() != Verdict.AVOID || group == null) {
                continue;
            }
            Long source = round.source(tablet, from.group());
            Replica replica =
                    round.replica(tablet, from.group(), round.peers(tablet, from.id()), tablet.bytes(), source);
            for (NodeLoad target : group.cheapestFirst(tablet)) {
                NodeState to = target.node();
                if (to.id() != from.id()
                        && round.deciders()
                                        .canRebalance(replica, from, to, round.traffic())
                                        .verdict()
                                == Verdict.YES
                        && round.deciders()
                                .canPlace(replica, to, round.traffic())
                                .isAcceptedBy(objection.decider())) {
                    String why = "backend %s should not keep it: %s".formatted(from.id(), objection.reason());
                    loads.plan(
                            tablet,
                            new Move(
                                    Move.Action.COPY,
                                    tablet.id(),
                                    to.id(),
                                    source,
                                    from.id(),
                                    Health.REPLICA_RELOCATING,
                                    Priority.LOW,
                                    why));
                    return;
                }
            }
        }
    }

    private Optional<String> copyInto(Diagnosis found, String name) {
        TabletState tablet = found.tablet();
        GroupLoad group = loads.group(name);
        Long source = round.source(tablet, name);
        Choice choice = new Choice(found.priority() == Priority.VERY_HIGH);
        // A replica that is there already needs only the files that it lacks.
        for (Holder holder : found.holders()) {
            if (holder.node().isAlive() && holder.isFit() && holder.isIn(name) && !holder.isGood()) {
                choice.offer(ask(found, name, holder.node(), source));
            }
        }
        if (!choice.isUnopposed()) {
            Optional<Holder> awaited = awaited(found, name);
            if (awaited.isPresent() && choice.best() == null) {
                return Optional.of("Backend %s is not alive, and is being given time to come back."
                        .formatted(awaited.get().node().id()));
            }
            for (NodeLoad target : group == null ? List.<NodeLoad>of() : group.cheapestFirst(tablet)) {
                if (tablet.copyOn(target.node().id()) == null
                        && choice.offer(ask(found, name, target.node(), source))) {
                    break;
                }
            }
        }
        NodeDecision best = choice.best();
        if (best == null) {
            return Optional.of(refusals(found, name, source));
        }
        considered.merge(name, 1, Integer::sum);
        return start(found, best, source, replaced(found, best.node().id()));
    }

    /** A misplaced replica still counts toward the quorum, so it is kept whole until a place is found for it. */
    private boolean catchUpMisplaced(Diagnosis found) {
        TabletState tablet = found.tablet();
        if (found.health() != Health.VERSION_INCOMPLETE) {
            return false;
        }
        for (Holder holder : found.holders()) {
            if (holder.isLive(Copy.State.LAGGING) && !holder.isFit()) {
                NodeState node = holder.node();
                Long source = round.source(tablet, node.group());
                NodeDecision decision = ask(found, node.group(), node, source);
                if (CATCH_UP_DECIDERS.stream().allMatch(decider -> allows(decision, decider))) {
                    loads.plan(tablet, copy(found, node.id(), source, null));
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean allows(NodeDecision node, String decider) {
        return node.decisions().stream()
                .filter(decision -> decision.decider().equals(decider))
                .allMatch(decision -> decision.verdict() == Verdict.YES || decision.verdict() == Verdict.AVOID);
    }

    private Optional<String> start(
            Diagnosis found, NodeDecision target, @Nullable Long source, @Nullable Long replaces) {
        long nodeId = target.node().id();
        Optional<Decision> throttle = target.first(Verdict.THROTTLE);
        if (throttle.isPresent()) {
            // Waiting for the right node is cheaper than copying to another and balancing later.
            loads.expect(found.tablet(), nodeId, replaces);
            return Optional.of("It waits for backend %s: %s."
                    .formatted(nodeId, throttle.get().reason()));
        }
        loads.plan(found.tablet(), copy(found, nodeId, source, replaces));
        return Optional.empty();
    }

    private static Move copy(Diagnosis found, long nodeId, @Nullable Long source, @Nullable Long replaces) {
        Health health = found.health();
        return new Move(
                Move.Action.COPY,
                found.tablet().id(),
                nodeId,
                source,
                replaces,
                health,
                found.priority(),
                health.reason());
    }

    private NodeDecision ask(Diagnosis found, String group, NodeState target, @Nullable Long source) {
        TabletState tablet = found.tablet();
        // Only the replicas that will stay can crowd a host.
        List<Node> peers = new ArrayList<>();
        for (Holder holder : found.holders()) {
            if (holder.isFit() && holder.node().isAlive() && holder.node().id() != target.id()) {
                peers.add(holder.node().node());
            }
        }
        long bytes = tablet.bytesToCopyTo(target.id());
        return round.deciders().canPlace(round.replica(tablet, group, peers, bytes, source), target, round.traffic());
    }

    /** A dead node's replica, if the group would be full with those that may yet come back. */
    private Optional<Holder> awaited(Diagnosis found, String group) {
        long delay = round.policy().repairDelayMillis() * found.priority().delays();
        List<Holder> expected = found.holders().stream()
                .filter(holder -> !holder.node().isAlive() && holder.node().deadMillis() < delay)
                .filter(holder -> holder.isFit() && holder.votes() && holder.isIn(group))
                .toList();
        return expected.size() >= found.lacking(group) ? expected.stream().findFirst() : Optional.empty();
    }

    /** The replica that is not needed after a copy, if that copy is the last one that the tablet lacks. */
    private @Nullable Long replaced(Diagnosis found, long targetId) {
        if (found.shortGroups().size() > 1 || found.lacking(found.shortGroups().get(0)) > 1) {
            return null;
        }
        return found.holders().stream()
                .filter(holder -> holder.node().id() != targetId)
                .filter(holder -> !holder.isGood()
                        || !holder.isFit()
                        || found.lacking(holder.node().group()) < 0)
                .min(Drops.order(found.tablet(), loads))
                .map(holder -> holder.node().id())
                .orElse(null);
    }

    private String refusals(Diagnosis found, String group, @Nullable Long source) {
        List<NodeState> members = round.nodes().stream()
                .filter(node -> node.group().equals(group))
                .toList();
        if (found.tablet().pool() == Pool.REMOTE
                && members.stream().noneMatch(node -> Pool.REMOTE.includes(node.node()))) {
            return "Group '" + group + "' has no search node. Add a backend that was started with the search role.";
        }
        if (members.isEmpty()) {
            return "Group '" + group + "' has no backend.";
        }
        String reasons = members.stream()
                .limit(MOST_NODES_EXPLAINED)
                .map(node -> "backend " + node.id() + ": " + refusal(found, group, node, source))
                .collect(Collectors.joining("; "));
        int untold = members.size() - MOST_NODES_EXPLAINED;
        return "No backend of group '%s' can take a replica [%s%s]."
                .formatted(group, reasons, untold > 0 ? "; and " + untold + " more" : "");
    }

    private String refusal(Diagnosis found, String group, NodeState node, @Nullable Long source) {
        return ask(found, group, node, source)
                .first(Verdict.NO)
                .map(Decision::reason)
                .orElse("it already has a replica of the tablet");
    }
}
