package io.tagus.fe.engine.session;

import io.tagus.common.settings.Setting;
import io.tagus.common.settings.Settings;
import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.rights.Access;
import io.tagus.fe.planner.context.OutputColumn;
import io.tagus.fe.planner.context.SystemTable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The most recent statements that have ended, in memory: {@code information_schema.query_log}. */
public final class QueryLog {
    public static final Setting<Long> SIZE = Setting.number(
                    "query_log_size", 10_000, 0, 100_000, "How many statements information_schema.query_log keeps.")
            .asMutable();

    static final int LONGEST_TEXT = 4096;
    private static final List<OutputColumn> COLUMNS = List.of(
            OutputColumn.of("QUERY_ID", ColumnType.VARCHAR),
            OutputColumn.of("USER_NAME", ColumnType.VARCHAR),
            OutputColumn.of("SQL_TEXT", ColumnType.VARCHAR),
            OutputColumn.of("STATE", ColumnType.VARCHAR),
            OutputColumn.of("DURATION_MS", ColumnType.BIGINT),
            OutputColumn.of("BACKEND_IDS", ColumnType.VARCHAR),
            OutputColumn.of("RESOURCE_GROUPS", ColumnType.VARCHAR));

    /** How a statement ended. */
    enum State {
        FINISHED,
        FAILED,
        CANCELLED
    }

    record Entry(
            String queryId,
            long userId,
            String userName,
            String text,
            State state,
            long durationMillis,
            List<Long> backendIds,
            List<String> groups) {

        List<@Nullable Object> row() {
            String backends = backendIds.stream().map(String::valueOf).collect(Collectors.joining(","));
            return List.of(queryId, userName, text, state.name(), durationMillis, backends, String.join(",", groups));
        }
    }

    private final Settings settings;
    private final Deque<Entry> entries = new ArrayDeque<>();

    public QueryLog(Settings settings) {
        this.settings = settings;
    }

    /** Oldest first. A user sees the statements of its own account, and an administrator sees all. */
    public SystemTable table() {
        return new SystemTable(COLUMNS, reader -> rows(reader.access()));
    }

    static String shorten(String text) {
        if (text.length() <= LONGEST_TEXT) {
            return text;
        }
        boolean splitsPair = Character.isLowSurrogate(text.charAt(LONGEST_TEXT));
        return text.substring(0, splitsPair ? LONGEST_TEXT - 1 : LONGEST_TEXT) + "...";
    }

    synchronized void add(Entry entry) {
        entries.addLast(entry);
        while (entries.size() > settings.get(SIZE)) {
            entries.removeFirst();
        }
    }

    private synchronized List<Entry> recent() {
        return List.copyOf(entries);
    }

    private List<List<@Nullable Object>> rows(Access access) {
        boolean all = access.isAdmin();
        return recent().stream()
                .filter(entry -> all || entry.userId == access.user().id())
                .map(Entry::row)
                .toList();
    }
}
