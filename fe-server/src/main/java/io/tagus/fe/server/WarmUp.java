package io.tagus.fe.server;

import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.RowCursor;
import io.tagus.be.node.BackendSettings;
import io.tagus.be.node.FrontendRunner;
import io.tagus.common.settings.Settings;
import io.tagus.common.type.ColumnType;
import java.util.List;
import java.util.Map;
import org.apache.logging.log4j.LogManager;

/**
 * Unpacks DuckDB's library and loads Arrow while the server starts, so that the first query waits for neither. It leaves
 * Calcite alone, whose classes can deadlock if two threads initialize them.
 */
final class WarmUp {
    private WarmUp() {}

    /** The process must not exit before the thread has ended, or the library's file would be left behind. */
    static Thread begin() {
        Thread thread = new Thread(WarmUp::run, "tagus-warm-up");
        thread.start();
        return thread;
    }

    private static void run() {
        try (FrontendRunner runner = new FrontendRunner(new Settings(BackendSettings.ALL, Map.of()))) {
            RowCursor.over(runner.execute("warm-up", new Fragment("SELECT 1", Map.of(), List.of(ColumnType.BIGINT))))
                    .drain();
        } catch (RuntimeException | LinkageError e) {
            LogManager.getLogger(WarmUp.class).error("DuckDB does not start, so queries will fail", e);
        }
    }
}
