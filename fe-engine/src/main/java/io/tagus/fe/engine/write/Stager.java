package io.tagus.fe.engine.write;

import io.tagus.be.api.Backend;
import io.tagus.be.api.file.Field;
import io.tagus.be.api.write.Staged;
import io.tagus.be.api.write.Tally;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.data.Incarnations;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.engine.query.Queries;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.write.files.Replicator;
import io.tagus.fe.planner.QueryPlan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** Has a plan's root, or another backend if that fails, write one statement's files, and copies them to the replicas. */
record Stager(Cluster cluster, Queries queries, Replicator replicator) {
    /** One tablet's part of a statement, on disk on a quorum of its replicas and on the backend that wrote it. */
    record Part(Tablet tablet, Step step, Set<Long> holders, CatalogState stagedOn) {
        Set<Long> holdersAt(CatalogState now) {
            return Incarnations.stillHolding(holders, stagedOn, now);
        }
    }

    /** A staged statement, and how many rows its query gave. */
    record Statement(long rows, List<Part> parts, Tally tally) {}

    /** @param readsTarget whether the rows were made from the rows that they replace */
    Statement stage(
            Execution execution,
            QueryPlan plan,
            BiFunction<Backend, QueryPlan, Staged> call,
            int number,
            List<Field> key,
            boolean readsTarget) {
        return queries.firstToAnswer(
                execution,
                plan,
                placed -> deliver(execution, rootOf(placed), write(execution, placed, call), number, key, readsTarget));
    }

    /** The plan's root, or the backend that takes its place if it does not answer. */
    Node answeringRoot(Execution execution, QueryPlan plan) {
        return queries.firstToAnswer(execution, plan, placed -> {
            cluster.checkAnswers(rootOf(placed));
            return rootOf(placed);
        });
    }

    private Statement deliver(
            Execution execution, Node root, Staged staged, int number, List<Field> key, boolean readsTarget) {
        execution.checkCancelled();

        CatalogState state = execution.state();
        List<Replicator.Delivery> deliveries = new ArrayList<>();
        List<Step> steps = new ArrayList<>();
        for (Staged.Tablet files : staged.tablets()) {
            Tablet tablet = state.get(Tablet.class, files.tabletId());
            Step.Source source = readsTarget ? new Step.Source(execution.nowTso(), segmentIds(tablet)) : null;
            Step step = new Step(number, files.segment(), files.deletedKeys(), key, source);
            steps.add(step);
            deliveries.add(new Replicator.Delivery(tablet, step.files()));
        }
        Replicator.Outcome outcome = replicator.deliver(state, root, deliveries);
        List<Part> parts = new ArrayList<>();
        for (int i = 0; i < steps.size(); i++) {
            Tablet tablet = deliveries.get(i).tablet();
            Set<Long> holders = new HashSet<>(outcome.holders(state, tablet));
            holders.add(root.id());
            parts.add(new Part(tablet, steps.get(i), holders, state));
        }
        return new Statement(staged.rows(), parts, staged.tally());
    }

    private Staged write(Execution execution, QueryPlan plan, BiFunction<Backend, QueryPlan, Staged> call) {
        Backend backend = cluster.backend(rootOf(plan), plan.nodes());
        plan.nodes().forEach(execution::ranOn);
        execution.onCancel(() -> backend.cancel(execution.queryId()));
        execution.checkCancelled();
        return call.apply(backend, plan);
    }

    private static Node rootOf(QueryPlan plan) {
        return Objects.requireNonNull(plan.root(), "A write's plan has a backend as its root");
    }

    private static Set<String> segmentIds(Tablet tablet) {
        return tablet.contents().segments().stream()
                .map(segment -> segment.file().id())
                .collect(Collectors.toSet());
    }
}
