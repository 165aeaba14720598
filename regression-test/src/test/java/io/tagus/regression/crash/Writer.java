package io.tagus.regression.crash;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes its own rows of a shared table, several tablets in each statement, and keeps a model of those rows and of
 * the changes that a detail stream must report. A row is (writer, side, id, version). No two statements share a version.
 */
final class Writer implements Client {
    static final int ROWS_PER_STATEMENT = 12;
    private static final int UNIQUE_KEYS = 40;

    private final String table;
    private final int writer;
    private final boolean uniqueKeys;
    private final Random random;

    private int version;
    private Model acknowledged = new Model(new TreeMap<>(), List.of());
    private @Nullable Model inDoubt;

    Writer(String table, int writer, boolean uniqueKeys, long seed) {
        this.table = table;
        this.writer = writer;
        this.uniqueKeys = uniqueKeys;
        this.random = new Random(seed);
    }

    @Override
    public void step(Sql sql) throws SQLException {
        version++;
        List<Integer> ids = chooseIds();
        List<Integer> live =
                ids.stream().filter(acknowledged.versions()::containsKey).toList();
        String where = " WHERE writer = %d AND id IN (%s)"
                .formatted(writer, ids.stream().map(String::valueOf).collect(joining(", ")));
        int kind = uniqueKeys ? random.nextInt(5) : -1;
        if (kind == 0) {
            send(sql, "DELETE FROM " + table + where, acknowledged.with(live, null));
        } else if (kind == 1) {
            send(sql, "UPDATE " + table + " SET version = " + version + where, acknowledged.with(live, version));
        } else {
            String values = ids.stream()
                    .map(id -> "(%d, %d, %d, %d)".formatted(writer, id % 2, id, version))
                    .collect(joining(", "));
            send(sql, "INSERT INTO " + table + " VALUES " + values, acknowledged.with(ids, version));
        }
    }

    @Override
    public void verify(Sql reader) throws SQLException {
        String mine = " WHERE writer = " + writer;
        List<String> rows = reader.rows("SELECT id, version FROM " + table + mine);
        if (inDoubt != null && rows.equals(inDoubt.rows())) {
            acknowledged = inDoubt;
        }
        inDoubt = null;
        assertThat(rows)
                .as("%s%s: every acknowledged statement, and all or none of the last one", table, mine)
                .isEqualTo(acknowledged.rows());

        List<String> changes = reader.rows("SELECT id, version, kind FROM " + table + "_log" + mine
                + " UNION ALL SELECT id, version, __DORIS_STREAM_CHANGE_TYPE_COL__ FROM " + table + "_stream" + mine);
        assertThat(changes)
                .as("%s%s: each change once, consumed or pending", table, mine)
                .isEqualTo(acknowledged.changes().stream().sorted().toList());
    }

    private List<Integer> chooseIds() {
        IntStream ids = uniqueKeys
                ? random.ints(0, UNIQUE_KEYS).distinct()
                : IntStream.iterate(version * ROWS_PER_STATEMENT, id -> id + 1);
        return ids.limit(ROWS_PER_STATEMENT).boxed().toList();
    }

    private void send(Sql sql, String statement, Model after) throws SQLException {
        inDoubt = after;
        sql.update(statement);
        acknowledged = after;
        inDoubt = null;
    }

    private record Model(SortedMap<Integer, Integer> versions, List<String> changes) {
        /** The model after these rows get a new version, or are deleted if that is null. */
        Model with(List<Integer> ids, @Nullable Integer version) {
            Model next = new Model(new TreeMap<>(versions), new ArrayList<>(changes));
            for (int id : ids) {
                Integer old = version == null ? next.versions.remove(id) : next.versions.put(id, version);
                if (old != null) {
                    next.changes.add(id + " " + old + (version == null ? " DELETE" : " UPDATE_BEFORE"));
                }
                if (version != null) {
                    next.changes.add(id + " " + version + (old == null ? " APPEND" : " UPDATE_AFTER"));
                }
            }
            return next;
        }

        List<String> rows() {
            return versions.entrySet().stream()
                    .map(row -> row.getKey() + " " + row.getValue())
                    .sorted()
                    .toList();
        }
    }
}
