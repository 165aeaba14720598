package io.tagus.fe.cluster.allocator;

import io.tagus.fe.cluster.allocator.decider.NodeDecision;
import io.tagus.fe.cluster.allocator.decider.Verdict;
import org.jspecify.annotations.Nullable;

/** Picks a node from candidates that are offered from the lightest on: the first with the fewest objections. */
final class Choice {
    private final boolean hurried;
    private @Nullable NodeDecision best;

    /** @param hurried whether a node that can start now beats a lighter one that is throttled */
    Choice(boolean hurried) {
        this.hurried = hurried;
    }

    /** Returns whether no later candidate can be better. */
    boolean offer(NodeDecision candidate) {
        if (candidate.verdict() != Verdict.NO && (best == null || rank(candidate) < rank(best))) {
            best = candidate;
        }
        return best != null && rank(best) == 0;
    }

    /** Whether a node has been offered that no decider would avoid, though it may be throttled. */
    boolean isUnopposed() {
        return best != null && best.reluctance() == 0;
    }

    /** Null if every candidate was refused. */
    @Nullable
    NodeDecision best() {
        return best;
    }

    private int rank(NodeDecision decision) {
        return decision.reluctance() * 2
                + (hurried && decision.first(Verdict.THROTTLE).isPresent() ? 1 : 0);
    }
}
