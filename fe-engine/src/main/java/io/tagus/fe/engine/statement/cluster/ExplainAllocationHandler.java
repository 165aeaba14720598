package io.tagus.fe.engine.statement.cluster;

import io.tagus.be.api.query.RowCursor;
import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Grant.Privilege;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.cluster.allocator.Explanation;
import io.tagus.fe.cluster.allocator.decider.Decision;
import io.tagus.fe.cluster.allocator.decider.NodeDecision;
import io.tagus.fe.cluster.allocator.model.Activity;
import io.tagus.fe.cluster.table.ReplicaPlacer;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.parser.node.ObjectName;
import io.tagus.fe.parser.statement.ClusterStatement;
import io.tagus.fe.planner.context.OutputColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** EXPLAIN ALLOCATION: what each decider says about each backend holding a replica of a tablet. */
public record ExplainAllocationHandler(ReplicaPlacer placer) {
    private static final int MOST_PAIRS = 20_000;
    private static final List<OutputColumn> COLUMNS = List.of(
            OutputColumn.of("TabletId", ColumnType.BIGINT),
            OutputColumn.of("BackendId", ColumnType.BIGINT),
            OutputColumn.of("Decider", ColumnType.VARCHAR),
            OutputColumn.of("Decision", ColumnType.VARCHAR),
            OutputColumn.of("Explanation", ColumnType.VARCHAR));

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
        for (Explanation tablet : placer.allocator().explain(placer.layout(state, Activity.NONE), ids)) {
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
}
