package io.tagus.fe.engine.statement.cluster;

import io.tagus.be.api.query.RowCursor;
import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Grant.Privilege;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.cluster.allocator.Explanation;
import io.tagus.fe.cluster.allocator.decider.Decision;
import io.tagus.fe.cluster.allocator.decider.NodeDecision;
import io.tagus.fe.cluster.allocator.decider.Verdict;
import io.tagus.fe.cluster.allocator.model.Health;
import io.tagus.fe.cluster.allocator.model.Plan;
import io.tagus.fe.cluster.repair.Outlook;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.system.Columns;
import io.tagus.fe.parser.node.ObjectName;
import io.tagus.fe.parser.statement.ClusterStatement;
import io.tagus.fe.planner.context.OutputColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * EXPLAIN ALLOCATION: what each decider says about each backend keeping or taking a replica of a tablet. A tablet that is
 * not healthy, or is moving, first gets a row that says what is wrong and what happens next.
 */
public record ExplainAllocationHandler(Outlook outlook) {
    private static final int MOST_PAIRS = 20_000;
    private static final List<OutputColumn> COLUMNS =
            Columns.of("TabletId:int BackendId:int Decider Decision Explanation");

    public Result forTablet(ClusterStatement.ExplainTabletAllocation statement, Execution execution) {
        execution.access().check(Privilege.ADMIN);
        Tablet tablet = execution
                .state()
                .find(Tablet.class, statement.tabletId())
                .orElseThrow(() -> ErrorCode.INVALID.error(
                        "Tablet %s does not exist. SHOW TABLETS lists those of a table.", statement.tabletId()));
        return explain(execution.state(), List.of(tablet));
    }

    public Result forTable(ClusterStatement.ExplainTableAllocation statement, Execution execution) {
        execution.access().check(Privilege.ADMIN);
        CatalogState state = execution.state();
        ObjectName name = statement.table();
        List<Tablet> tablets = state.partitions(state.table(execution.database(name.database()), name.name())).stream()
                .flatMap(partition -> state.tablets(partition).stream())
                .toList();
        if ((long) tablets.size() * state.nodes().size() > MOST_PAIRS) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "Table '%s' has more than %s pairs of a tablet and a backend. Use EXPLAIN ALLOCATION FOR TABLET.",
                    name, MOST_PAIRS);
        }
        return explain(state, tablets);
    }

    private Result explain(CatalogState state, List<Tablet> tablets) {
        Set<Long> ids = tablets.stream().map(Tablet::id).collect(Collectors.toSet());
        List<List<@Nullable Object>> rows = new ArrayList<>();
        Map<Long, String> nextSteps = nextSteps(state);
        for (Explanation tablet : outlook.explain(state, ids)) {
            String next = nextSteps.get(tablet.tabletId());
            if (next != null || tablet.health() != Health.HEALTHY) {
                String summary = summary(state.get(Tablet.class, tablet.tabletId()), tablet, next);
                rows.add(Columns.row(COLUMNS, tablet.tabletId(), null, "health", tablet.health(), summary));
            }
            for (NodeDecision node : tablet.nodes()) {
                for (Decision decision : node.decisions()) {
                    rows.add(List.of(
                            tablet.tabletId(),
                            node.node().id(),
                            decision.decider(),
                            decision.verdict().name(),
                            decision.reason()));
                }
            }
        }
        return new Result.Rows(COLUMNS, RowCursor.of(rows));
    }

    /** What repair does about each tablet that it has in hand, or why it does nothing. */
    private Map<Long, String> nextSteps(CatalogState state) {
        Map<Long, String> steps = new HashMap<>();
        Plan plan = outlook.nextRound(state);
        String lead = outlook.halt()
                .map(reason -> "Waiting, because " + reason + ": ")
                .orElse("Next: ");
        plan.waiting().forEach(tablet -> steps.put(tablet.tabletId(), "Waiting: " + tablet.reason()));
        plan.moves().forEach(move -> steps.put(move.tabletId(), lead + Route.of(move, move.sourceId())));
        outlook.board()
                .open()
                .forEach(move -> steps.put(move.tabletId(), "Under way: " + Route.of(move, move.sourceId())));
        return steps;
    }

    private static String summary(Tablet tablet, Explanation explanation, @Nullable String next) {
        List<String> sentences = new ArrayList<>();
        sentences.add("Priority %s: %s"
                .formatted(explanation.priority(), explanation.health().reason()));
        for (NodeDecision node : explanation.nodes()) {
            if (tablet.completeBackendIds().contains(node.node().id()) && node.verdict() == Verdict.NO) {
                sentences.add("The replica on backend %s may not stay: %s"
                        .formatted(node.node().id(), node.worst().reason()));
            }
        }
        if (next != null) {
            sentences.add(next);
        }
        return String.join(". ", sentences);
    }
}
