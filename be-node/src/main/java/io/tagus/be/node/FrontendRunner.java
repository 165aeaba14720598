package io.tagus.be.node;

import io.tagus.be.api.FragmentRunner;
import io.tagus.be.api.query.BatchStream;
import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.Input;
import io.tagus.be.api.query.Profile;
import io.tagus.be.node.duck.DuckDb;
import io.tagus.be.node.duck.Task;
import io.tagus.be.node.duck.Tasks;
import io.tagus.be.node.json.JsonFunction;
import io.tagus.be.node.query.FragmentSql;
import io.tagus.be.node.query.Profiles;
import io.tagus.be.node.query.RowTables;
import io.tagus.be.node.write.ConvertFunction;
import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Setting;
import io.tagus.common.settings.Settings;
import java.util.List;

/** The frontend's own small DuckDB, for fragments that read no table. It has no threads, no files and no spilling. */
public final class FrontendRunner implements FragmentRunner, AutoCloseable {
    private final Tasks tasks;

    public FrontendRunner(Settings settings) {
        Setting<Long> memory = BackendSettings.FRONTEND_MEMORY_LIMIT_MB;
        DuckDb.Limits limits = new DuckDb.Limits(memory.name(), settings.get(memory), 1, List.of(), null);
        this.tasks =
                new Tasks(new DuckDb(limits, List.of(ConvertFunction::register, JsonFunction::register)), error -> {});
    }

    @Override
    public BatchStream execute(String queryId, Fragment fragment) {
        return tasks.stream(queryId, task -> FragmentSql.select(fragment, input -> select(task, input)));
    }

    @Override
    public Profile profile(String queryId, Fragment fragment) {
        return tasks.run(queryId, task -> Profiles.run(task, fragment, input -> select(task, input)));
    }

    @Override
    public void cancel(String queryId) {
        tasks.cancel(queryId);
    }

    @Override
    public void close() {
        tasks.close();
    }

    private static String select(Task task, Input input) {
        if (input instanceof Input.Rows rows) {
            return RowTables.select(task, rows);
        }
        throw ErrorCode.INTERNAL.error("The frontend was given table data to read");
    }
}
