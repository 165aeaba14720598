package io.tagus.fe.engine.write;

import io.tagus.be.api.Backend;
import io.tagus.be.api.write.Staged;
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

    /** A statement's parts, what the backend that wrote them said, and the catalog by which they were routed. */
    record Statement(Staged staged, List<Part> parts, CatalogState routedBy) {}

    /** @param state has the tablets that the rows are routed to */
    Statement stage(
            Execution execution,
            CatalogState state,
            QueryPlan plan,
            BiFunction<Backend, QueryPlan, Staged> call,
            int number,
            Step.Matching matching) {
        return queries.firstToAnswer(
                execution,
                plan,
                placed -> deliver(execution, state, rootOf(placed), write(execution, placed, call), number, matching));
    }

    /** The plan's root, or the backend that takes its place if it does not answer. */
    Node answeringRoot(Execution execution, QueryPlan plan) {
        return queries.firstToAnswer(execution, plan, placed -> {
            cluster.checkAnswers(rootOf(placed));
            return rootOf(placed);
        });
    }

    private Statement deliver(
            Execution execution, CatalogState state, Node root, Staged staged, int number, Step.Matching matching) {
        execution.checkCancelled();

        List<Replicator.Delivery> deliveries = new ArrayList<>();
        List<Step> steps = new ArrayList<>();
        for (Staged.Tablet files : staged.tablets()) {
            Tablet tablet = state.get(Tablet.class, files.tabletId());
            Step.Source source =
                    matching.readsTarget() ? new Step.Source(execution.nowTso(), segmentIds(tablet)) : null;
            Step.Found found = files.found() == null ? null : new Step.Found(tablet.contents(), files.found());
            Step step = new Step(
                    number, files.segment(), files.deletedKeys(), matching.key(), matching.merge(), source, found);
            steps.add(step);
            deliveries.add(new Replicator.Delivery(tablet, step.delivered()));
        }
        Replicator.Outcome outcome = replicator.deliver(state, root, deliveries);
        List<Part> parts = new ArrayList<>();
        for (int i = 0; i < steps.size(); i++) {
            Tablet tablet = deliveries.get(i).tablet();
            Set<Long> holders = new HashSet<>(outcome.holders(state, tablet));
            holders.add(root.id());
            parts.add(new Part(tablet, steps.get(i), holders, state));
        }
        return new Statement(staged, parts, state);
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
