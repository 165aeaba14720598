package io.tagus.fe.engine.statement.cluster;

import io.tagus.be.api.query.RowCursor;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.cluster.allocator.Forecast;
import io.tagus.fe.cluster.allocator.model.Move;
import io.tagus.fe.cluster.allocator.model.Waiting;
import io.tagus.fe.cluster.repair.Outlook;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.statement.Handler;
import io.tagus.fe.engine.system.Columns;
import io.tagus.fe.parser.statement.ClusterStatement;
import io.tagus.fe.planner.context.OutputColumn;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** EXPLAIN ALTER SYSTEM: the moves that a change of backends would lead to, and the tablets that it would leave short. */
public record DryRunHandler(Sequencer sequencer, BackendChanges changes, Outlook outlook)
        implements Handler<ClusterStatement.ExplainBackendChange> {
    private static final List<OutputColumn> COLUMNS = Columns.of("""
            Action TabletId:int DbName TableName PartitionName FromBackendId:int ToBackendId:int ToAddress Bytes:int
            Status Explanation""");

    @Override
    public Result execute(ClusterStatement.ExplainBackendChange statement, Execution execution) {
        execution.access().check(Grant.Privilege.NODE);
        CatalogState supposed = sequencer.suppose(execution.state(), changes.unguarded(statement.change()));
        List<List<@Nullable Object>> rows = new ArrayList<>();
        try {
            sequencer.suppose(execution.state(), changes.of(statement.change()));
        } catch (TagusException e) {
            rows.add(Columns.row(
                    COLUMNS, "REFUSED", null, null, null, null, null, null, null, null, null, e.getMessage()));
        }
        outlook.halt().ifPresent(reason -> execution.warn("No replica moves while " + reason));
        Forecast forecast = outlook.forecast(execution.state(), supposed, execution::checkCancelled);
        forecast.stuck().forEach(tablet -> rows.add(row(tablet, supposed, execution)));
        forecast.moves().forEach(move -> rows.add(row(move, supposed, execution)));
        return new Result.Rows(COLUMNS, RowCursor.of(rows));
    }

    private static List<@Nullable Object> row(Waiting tablet, CatalogState supposed, Execution execution) {
        TabletName name = TabletName.of(tablet.tabletId(), execution);
        return Columns.row(
                COLUMNS,
                "SHORT",
                tablet.tabletId(),
                name.database(),
                name.table(),
                name.partition(),
                null,
                null,
                null,
                bytes(supposed, tablet.tabletId()),
                tablet.health().name(),
                tablet.reason());
    }

    private static List<@Nullable Object> row(Move move, CatalogState supposed, Execution execution) {
        TabletName name = TabletName.of(move.tabletId(), execution);
        Route route = Route.of(move, move.sourceId());
        Long to = route.to();
        return Columns.row(
                COLUMNS,
                route.action(),
                move.tabletId(),
                name.database(),
                name.table(),
                name.partition(),
                route.from(),
                to,
                to == null
                        ? null
                        : Cluster.address(supposed.get(Node.class, to)).toString(),
                bytes(supposed, move.tabletId()),
                move.cause(),
                move.reason());
    }

    private static long bytes(CatalogState state, long tabletId) {
        return state.get(Tablet.class, tabletId).localFiles().stream()
                .mapToLong(Contents.File::bytes)
                .sum();
    }
}
