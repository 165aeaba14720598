package io.tagus.fe.cluster.allocator;

import io.tagus.fe.cluster.allocator.decider.Verdict;
import io.tagus.fe.cluster.allocator.model.Copy;
import io.tagus.fe.cluster.allocator.model.Failure;
import io.tagus.fe.cluster.allocator.model.Move;
import io.tagus.fe.cluster.allocator.model.NodeState;
import io.tagus.fe.cluster.allocator.model.TabletState;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;

/** Chooses the replica that a tablet loses. A good one goes only when the others fill the allocation. */
record Drops(Round round, Loads loads) {
    /** Plans a drop, if the tablet has a replica to spare. */
    boolean dropOne(Diagnosis found) {
        TabletState tablet = found.tablet();
        Map<Long, Failure> failures = round.activity().failuresOf(tablet.id());
        Optional<Holder> chosen = found.holders().stream()
                .filter(holder -> isSpare(found, holder))
                .min(order(tablet, loads));
        if (chosen.isEmpty()) {
            return false;
        }
        long nodeId = chosen.get().node().id();
        Failure failure = failures.get(nodeId);
        if (failure != null && failure.backingOff()) {
            return false;
        }
        loads.plan(
                tablet,
                new Move(
                        Move.Action.DROP,
                        tablet.id(),
                        nodeId,
                        null,
                        null,
                        found.health(),
                        found.priority(),
                        why(chosen.get())));
        return true;
    }

    /** The replica that is best to lose comes first. */
    static Comparator<Holder> order(TabletState tablet, Loads loads) {
        return Comparator.comparing((Holder holder) -> holder.copy().state() != Copy.State.BAD)
                .thenComparing(holder -> holder.node().isAlive())
                .thenComparing(Holder::votes)
                .thenComparing(Holder::isGood)
                .thenComparing(Holder::isFit)
                .thenComparing(holder -> !holder.node().node().queryDisabled())
                .thenComparing(holder -> holder.stay().verdict() == Verdict.YES)
                .thenComparing(holder -> holder.copy().cachedBytes())
                .thenComparing(holder -> -load(tablet, holder.node(), loads));
    }

    private static double load(TabletState tablet, NodeState node, Loads loads) {
        GroupLoad group = loads.group(node.group());
        return group == null ? 0 : group.cost(tablet, loads.of(node.id()));
    }

    private static boolean isSpare(Diagnosis found, Holder holder) {
        String group = holder.node().group();
        if (found.shortGroups().isEmpty()) {
            return !holder.isGood() || !holder.isFit() || found.lacking(group) < 0;
        }
        if (holder.isGood()) {
            return false;
        }
        if (!holder.votes()) {
            return !holder.node().isAlive() || !holder.isFit() || found.lacking(group) <= 0;
        }
        // One that has been replaced only raises the quorum.
        return found.count(Holder::votes) > found.wanted()
                && found.count(Holder::isGood) > 0
                && (!holder.isFit()
                        || found.count(other -> other.votes() && other.isFit() && other.isIn(group))
                                > found.share(group));
    }

    private static String why(Holder holder) {
        if (!holder.node().isAlive()) {
            return "its backend is not alive";
        }
        return switch (holder.copy().state()) {
            case BAD -> "it is bad";
            case CLONING -> "it is an unfinished clone";
            case LAGGING -> "it lacks files";
            case COMPLETE -> {
                if (holder.copy().unwanted()) {
                    yield "it is marked to be dropped";
                }
                yield holder.stay().verdict() == Verdict.YES
                        ? "its group has more replicas than it needs"
                        : "its backend may not keep it: " + holder.stay().reason();
            }
        };
    }
}
