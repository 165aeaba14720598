package io.tagus.fe.cluster.allocator;

import io.tagus.fe.catalog.model.Node;
import java.util.List;
import java.util.Optional;

/** What every decider said about putting one replica on one node. */
public record NodeDecision(Node node, List<Decision> decisions) {
    /** The first NO, if there is one. */
    public Optional<Decision> refusal() {
        for (Decision decision : decisions) {
            if (decision.verdict() == Verdict.NO) {
                return Optional.of(decision);
            }
        }
        return Optional.empty();
    }

    /** 0 if all said YES. One decider's objection outweighs those of all the deciders after it. */
    int reluctance() {
        int bits = 0;
        for (Decision decision : decisions) {
            bits = bits * 2 + (decision.verdict() == Verdict.YES ? 0 : 1);
        }
        return bits;
    }
}
