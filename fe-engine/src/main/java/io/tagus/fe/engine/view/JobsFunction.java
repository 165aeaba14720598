package io.tagus.fe.engine.view;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.model.MaterializedView.Job;
import io.tagus.fe.planner.context.OutputColumn;
import io.tagus.fe.planner.context.SystemTable;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code jobs("type" = "mv")}: what refreshes each view that the user may see. */
public final class JobsFunction implements SystemTable.Function {
    private static final List<OutputColumn> COLUMNS = Stream.of(
                    "Id",
                    "Name",
                    "MvId",
                    "MvName",
                    "MvDatabaseId",
                    "MvDatabaseName",
                    "ExecuteType",
                    "RecurringStrategy",
                    "Status",
                    "CreateTime")
            .map(name -> OutputColumn.of(name, ColumnType.STRING))
            .toList();

    @Override
    public SystemTable call(Map<String, String> arguments) {
        TasksFunction.checkType("jobs", arguments);
        return new SystemTable(
                COLUMNS,
                reader -> reader.state().databases().stream()
                        .flatMap(database -> StoredView.visible(reader.state(), database, reader.access()).stream())
                        .map(view -> row(view, reader.session().timeZone()))
                        .toList());
    }

    private static List<@Nullable Object> row(StoredView stored, ZoneId zone) {
        Job job = stored.view().job();
        String unscheduled = job.onCommit() ? "ON COMMIT" : "MANUAL TRIGGER";
        return List.of(
                Long.toString(stored.view().id()),
                stored.jobName(),
                Long.toString(stored.storage().id()),
                stored.storage().name(),
                Long.toString(stored.database().id()),
                stored.database().name(),
                job.schedule() == null ? "MANUAL" : "RECURRING",
                job.schedule() == null ? unscheduled : StoredView.describe(job.schedule()),
                job.paused() ? "PAUSED" : "RUNNING",
                TasksFunction.time(stored.storage().createdAtMillis(), zone));
    }
}
