package io.tagus.fe.engine.query;

import io.tagus.be.api.file.FileIds;
import io.tagus.be.api.query.PeerFailure;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.planner.QueryPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** The failed attempts at one query: which backend failed each, and at what. */
final class FailedAttempts {
    /** @param damage whether the error named a file of the tablets; if not, they are all that the backend read */
    private record Failure(long nodeId, Set<Long> tabletIds, boolean damage) {}

    private final Cluster cluster;
    private final List<Failure> failures = new ArrayList<>();

    FailedAttempts(Cluster cluster) {
        this.cluster = cluster;
    }

    /**
     * Notes a failure of a plan that has a root.
     *
     * @return the backend to blame: the peer that the root names, or one that has been found dead, or else the root
     */
    Node add(QueryPlan plan, TagusException failure) {
        Node culprit = plan.nodes().stream()
                .filter(node -> PeerFailure.blames(failure, Cluster.address(node)))
                .findFirst()
                .or(() -> plan.nodes().stream()
                        .filter(node -> !cluster.isAlive(node.id()))
                        .findFirst())
                .orElse(Objects.requireNonNull(plan.root()));
        Set<Long> read = plan.tabletsOn(culprit.id());
        Set<Long> damaged = plan.tabletsWith(FileIds.namedIn(failure.getMessage())).stream()
                .filter(read::contains)
                .collect(Collectors.toSet());
        failures.add(new Failure(culprit.id(), damaged.isEmpty() ? read : damaged, !damaged.isEmpty()));
        return culprit;
    }

    /** Those that named no file. Each of the others rules a replica out, so they end by themselves. */
    long unexplained() {
        return failures.stream().filter(failure -> !failure.damage()).count();
    }

    int countOn(long nodeId) {
        return (int)
                failures.stream().filter(failure -> failure.nodeId() == nodeId).count();
    }

    Set<Long> damagedOn(long nodeId) {
        return failures.stream()
                .filter(failure -> failure.nodeId() == nodeId && failure.damage())
                .flatMap(failure -> failure.tabletIds().stream())
                .collect(Collectors.toSet());
    }

    /** Whether the plan asks a backend again for all that it has failed to read. With less, a bad file may be spared. */
    boolean wouldRecurIn(QueryPlan plan) {
        Set<Long> nodeIds = plan.nodeIds();
        return failures.stream()
                .anyMatch(failure -> nodeIds.contains(failure.nodeId())
                        && plan.tabletsOn(failure.nodeId()).containsAll(failure.tabletIds()));
    }
}
