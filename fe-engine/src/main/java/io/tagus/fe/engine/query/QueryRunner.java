package io.tagus.fe.engine.query;

import io.tagus.be.api.FragmentRunner;
import io.tagus.be.api.query.RowCursor;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.SystemVariables;
import io.tagus.fe.planner.QueryPlan;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Starts plans on their backends. Until a query has yielded a row, a backend's failure moves it to other replicas. */
final class QueryRunner {
    private static final Logger LOG = LogManager.getLogger(QueryRunner.class);
    private static final int MOST_ATTEMPTS = 4;

    private final Cluster cluster;
    private final FragmentRunner frontend;
    private final Workload workload;
    private final ScheduledExecutorService timer;

    QueryRunner(Cluster cluster, FragmentRunner frontend, Workload workload, ScheduledExecutorService timer) {
        this.cluster = cluster;
        this.frontend = frontend;
        this.workload = workload;
        this.timer = timer;
    }

    RowCursor open(Execution execution, QueryPlan plan) {
        Runnable stopTimeout = startTimeout(execution);
        boolean opened = false;
        try {
            QueryCursor cursor = firstToAnswer(execution, plan);
            cursor.onClose(stopTimeout);
            opened = true;
            return cursor;
        } finally {
            if (!opened) {
                stopTimeout.run();
            }
        }
    }

    private QueryCursor firstToAnswer(Execution execution, QueryPlan first) {
        Map<Long, Integer> failures = new HashMap<>();
        QueryPlan plan = first;
        Set<Set<Long>> tried = new HashSet<>();
        while (true) {
            tried.add(plan.nodeIds());
            try {
                return start(execution, plan);
            } catch (TagusException e) {
                execution.checkCancelled();
                if (e.code() != ErrorCode.BACKEND_FAILED || tried.size() == MOST_ATTEMPTS) {
                    throw e;
                }
                plan.nodeIds().forEach(id -> failures.merge(id, 1, Integer::sum));
                QueryPlan next = plan.placedOn(workload.backends(execution, failures));
                if (tried.contains(next.nodeIds())) {
                    throw e;
                }
                LOG.warn(
                        "Query {} failed on backends {}, and moves to {}: {}",
                        execution.queryId(),
                        plan.nodeIds(),
                        next.nodeIds(),
                        e.getMessage());
                plan = next;
            }
        }
    }

    private QueryCursor start(Execution execution, QueryPlan plan) {
        execution.checkCancelled();
        Node root = plan.root();
        FragmentRunner runner = root == null ? frontend : cluster.backend(root);
        List<Node> nodes = plan.nodes();
        nodes.forEach(execution::ranOn);
        execution.onCancel(() -> runner.cancel(execution.queryId()));
        workload.started(nodes);
        return QueryCursor.open(
                execution,
                () -> RowCursor.over(runner.execute(execution.queryId(), plan.fragment())),
                () -> workload.ended(nodes));
    }

    /** Returns what calls the timeout off. */
    private Runnable startTimeout(Execution execution) {
        long seconds = execution.session().variables().number(SystemVariables.QUERY_TIMEOUT);
        if (seconds == 0) {
            return () -> {};
        }
        String reason = "timeout after " + seconds + " s. Raise query_timeout to give it longer.";
        Future<?> timeout = timer.schedule(() -> execution.cancel(reason), seconds, TimeUnit.SECONDS);
        return () -> timeout.cancel(false);
    }
}
