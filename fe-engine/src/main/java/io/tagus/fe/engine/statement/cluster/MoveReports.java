package io.tagus.fe.engine.statement.cluster;

import io.tagus.fe.cluster.allocator.model.Move;
import io.tagus.fe.cluster.allocator.model.Plan;
import io.tagus.fe.cluster.allocator.model.Waiting;
import io.tagus.fe.cluster.repair.MoveStatus;
import io.tagus.fe.cluster.repair.Outlook;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.statement.show.Amounts;
import io.tagus.fe.engine.statement.show.Report;
import io.tagus.fe.engine.system.Columns;
import io.tagus.fe.planner.context.OutputColumn;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** SHOW PROC '/cluster_balance': the moves that wait, run and have ended, with the same columns for all three. */
record MoveReports(Outlook outlook) {
    private static final List<OutputColumn> COLUMNS = Columns.of("""
            TabletId:int Type Medium Status State OrigPrio DynmPrio SrcBe:int DestBe:int Create:time Finished:time ErrMsg
            Action DbName TableName Started:time FilesCopied:int FilesTotal:int BytesCopied:int BytesTotal:int Progress
            Reason""");

    /** The moves in the queue, those that the next round would add, and the tablets for which it would find none. */
    Report pending(Execution execution) {
        Report report = report(outlook.board().pending(), execution);
        Plan next = outlook.nextRound(execution.state());
        String halt = outlook.halt().orElse("");
        next.moves().forEach(move -> add(report, move, null, halt, execution));
        for (Waiting tablet : next.waiting()) {
            TabletName name = TabletName.of(tablet.tabletId(), execution);
            report.add(
                    tablet.tabletId(),
                    "REPAIR",
                    null,
                    tablet.health(),
                    MoveStatus.State.PENDING,
                    tablet.priority(),
                    tablet.priority(),
                    null,
                    null,
                    null,
                    null,
                    tablet.reason(),
                    null,
                    name.database(),
                    name.table(),
                    null,
                    null,
                    null,
                    null,
                    null,
                    null,
                    tablet.health().reason());
        }
        return report;
    }

    Report running(Execution execution) {
        return report(outlook.board().running(), execution);
    }

    Report history(Execution execution) {
        return report(outlook.board().history(), execution);
    }

    private static Report report(List<MoveStatus> statuses, Execution execution) {
        Report report = Report.of(COLUMNS);
        statuses.forEach(status -> add(report, status.move(), status, status.error(), execution));
        return report;
    }

    /** @param status null for a move that is only planned */
    private static void add(Report report, Move move, @Nullable MoveStatus status, String error, Execution execution) {
        TabletName name = TabletName.of(move.tabletId(), execution);
        Route route = Route.of(move, status == null || status.sourceId() == null ? move.sourceId() : status.sourceId());
        MoveStatus.State state = status == null ? MoveStatus.State.PENDING : status.state();
        MoveStatus.Progress progress = status == null ? MoveStatus.Progress.NONE : status.progress();
        report.add(
                move.tabletId(),
                move.isBalance() ? "BALANCE" : "REPAIR",
                null,
                move.cause(),
                state,
                move.priority(),
                move.priority(),
                route.from(),
                route.to(),
                status == null ? null : time(status.created(), execution),
                status == null ? null : time(status.finished(), execution),
                error,
                route.action(),
                name.database(),
                name.table(),
                status == null ? null : time(status.started(), execution),
                progress.filesCopied(),
                progress.filesTotal(),
                progress.bytesCopied(),
                progress.bytesTotal(),
                state == MoveStatus.State.FINISHED
                        ? Amounts.percent(1, 1)
                        : Amounts.percent(progress.bytesCopied(), progress.bytesTotal()),
                move.reason());
    }

    private static @Nullable LocalDateTime time(@Nullable Instant instant, Execution execution) {
        return instant == null ? null : Columns.time(instant.toEpochMilli(), execution.timeZone());
    }
}
