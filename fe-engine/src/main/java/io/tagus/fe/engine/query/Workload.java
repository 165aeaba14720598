package io.tagus.fe.engine.query;

import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.planner.fragment.Backends;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.random.RandomGenerator;

/** Counts the queries that each backend is running, so that new ones can go to the least busy. */
final class Workload {
    private final Cluster cluster;
    private final RandomGenerator random;
    private final Map<Long, Integer> running = new ConcurrentHashMap<>();

    Workload(Cluster cluster, RandomGenerator random) {
        this.cluster = cluster;
        this.random = random;
    }

    Backends backends(Execution execution) {
        return backends(execution, new FailedAttempts(cluster));
    }

    /**
     * The backends, in a random order: queries that are planned at the same moment see the same loads, and would
     * otherwise all make the same choice.
     */
    Backends backends(Execution execution, FailedAttempts failures) {
        List<Backends.State> states = new ArrayList<>();
        for (Node node : execution.state().nodes()) {
            states.add(new Backends.State(
                    node,
                    cluster.isAlive(node.id()),
                    running.getOrDefault(node.id(), 0),
                    failures.countOn(node.id()),
                    failures.damagedOn(node.id())));
        }
        for (int i = states.size() - 1; i > 0; i--) {
            Collections.swap(states, i, random.nextInt(i + 1));
        }
        return new Backends(execution.access().groups(), states);
    }

    void started(List<Node> nodes) {
        nodes.forEach(node -> running.merge(node.id(), 1, Integer::sum));
    }

    void ended(List<Node> nodes) {
        nodes.forEach(node -> running.computeIfPresent(node.id(), (id, count) -> count == 1 ? null : count - 1));
    }
}
