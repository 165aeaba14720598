package io.tagus.fe.engine.query;

import io.tagus.be.api.FragmentRunner;
import io.tagus.be.api.query.Input;
import io.tagus.be.api.query.PeerFailure;
import io.tagus.be.api.query.Profile;
import io.tagus.be.api.query.RowCursor;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.planner.QueryPlan;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/** Starts plans on their backends. Until a query has yielded a row, a backend's failure moves it to other replicas. */
final class QueryRunner {
    private static final Logger LOG = LogManager.getLogger(QueryRunner.class);
    private static final int MOST_ATTEMPTS = 8;

    private final Cluster cluster;
    private final FragmentRunner frontend;
    private final Workload workload;

    QueryRunner(Cluster cluster, FragmentRunner frontend, Workload workload) {
        this.cluster = cluster;
        this.frontend = frontend;
        this.workload = workload;
    }

    RowCursor open(Execution execution, QueryPlan plan) {
        return firstToAnswer(execution, plan, placed -> start(execution, placed));
    }

    <T> T firstToAnswer(Execution execution, QueryPlan first, Function<QueryPlan, T> attempt) {
        FailedAttempts failures = new FailedAttempts(cluster);
        QueryPlan plan = first;
        while (true) {
            try {
                return attempt.apply(plan);
            } catch (TagusException e) {
                execution.checkCancelled();
                if (e.code() != ErrorCode.BACKEND_FAILED || plan.root() == null) {
                    throw e;
                }
                Node culprit = failures.add(plan, e);
                plan = plan.placedOn(workload.backends(execution, failures));
                if (failures.unexplained() == MOST_ATTEMPTS || failures.wouldRecurIn(plan)) {
                    throw e;
                }
                LOG.warn(
                        "Query {} failed on backend {}, and moves to {}: {}",
                        execution.queryId(),
                        culprit.id(),
                        plan.nodeIds(),
                        e.getMessage());
            }
        }
    }

    /** The lines of EXPLAIN ANALYZE. The root gathers the shares before it starts, so each first runs alone for its own figures. */
    List<String> profile(Execution execution, QueryPlan first, boolean verbose) {
        return firstToAnswer(execution, first, plan -> {
            ProfileText text = new ProfileText(plan);
            workload.started(plan.nodes());
            try {
                for (Input input : new TreeMap<>(plan.fragment().inputs()).values()) {
                    if (input instanceof Input.Exchange exchange) {
                        exchange.sources().forEach(share -> profile(execution, plan, share, text));
                    }
                }
                long start = System.nanoTime();
                Profile root =
                        runner(execution, plan.root(), plan.nodes()).profile(execution.queryId(), plan.fragment());
                text.add("RAN", plan.root(), root, System.nanoTime() - start);
            } finally {
                workload.ended(plan.nodes());
            }
            return Stream.concat(plan.explain(verbose).stream(), text.lines().stream())
                    .toList();
        });
    }

    private void profile(Execution execution, QueryPlan plan, Input.Source share, ProfileText text) {
        Node node = plan.nodes().stream()
                .filter(candidate -> Cluster.address(candidate).equals(share.backend()))
                .findFirst()
                .orElseThrow();
        long start = System.nanoTime();
        try {
            Profile profile = runner(execution, node, List.of(node)).profile(execution.queryId(), share.fragment());
            text.add("RAN A SHARE", node, profile, System.nanoTime() - start);
        } catch (TagusException e) {
            throw PeerFailure.of(share.backend(), e);
        }
    }

    /** @param root null for the frontend */
    private FragmentRunner runner(Execution execution, @Nullable Node root, List<Node> nodes) {
        execution.checkCancelled();
        FragmentRunner runner = root == null ? frontend : cluster.backend(root, nodes);
        nodes.forEach(execution::ranOn);
        execution.onCancel(() -> runner.cancel(execution.queryId()));
        return runner;
    }

    private QueryCursor start(Execution execution, QueryPlan plan) {
        List<Node> nodes = plan.nodes();
        FragmentRunner runner = runner(execution, plan.root(), nodes);
        workload.started(nodes);
        return QueryCursor.open(
                execution,
                () -> RowCursor.over(
                        runner.execute(execution.queryId(), plan.fragment().printed())),
                () -> workload.ended(nodes));
    }
}
