package io.tagus.fe.cluster.allocator.decider;

import io.tagus.fe.catalog.model.Node;
import java.util.List;
import java.util.Optional;

/** What every decider said about one replica on one node. */
public record NodeDecision(Node node, List<Decision> decisions) {
    /** The first decision with the worst verdict. */
    public Decision worst() {
        Decision worst = decisions.get(0);
        for (Decision decision : decisions) {
            worst = worst.orWorse(decision);
        }
        return worst;
    }

    public Verdict verdict() {
        return worst().verdict();
    }

    /** The first decision with a verdict, if there is one. */
    public Optional<Decision> first(Verdict verdict) {
        for (Decision decision : decisions) {
            if (decision.verdict() == verdict) {
                return Optional.of(decision);
            }
        }
        return Optional.empty();
    }

    public boolean isAcceptedBy(String decider) {
        return decisions.stream()
                .anyMatch(decision -> decision.decider().equals(decider) && decision.verdict() == Verdict.YES);
    }

    /** 0 if none would avoid the node. One decider's objection outweighs those of all the deciders after it. */
    public int reluctance() {
        int bits = 0;
        for (Decision decision : decisions) {
            bits = bits * 2 + (decision.verdict().compareTo(Verdict.AVOID) < 0 ? 0 : 1);
        }
        return bits;
    }
}
