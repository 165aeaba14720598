package io.tagus.regression.crash;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Backs up {@code crash.events} into the repository {@code archive}, and keeps the last few snapshots. */
final class Archivist implements Client {
    private static final int KEPT = 3;

    /** @param statements how many the table held before the backup */
    private record Saved(String name, long statements) {}

    private final Deque<Saved> snapshots = new ArrayDeque<>();
    private int attempts;

    @Override
    public void step(Sql sql) throws SQLException {
        Saved saved = new Saved("s" + ++attempts, Reader.statementsIn(sql, "crash.events"));
        sql.update("BACKUP SNAPSHOT crash." + saved.name + " TO archive ON (events)");
        awaitLastJob(sql, "BACKUP");
        snapshots.add(saved);
        if (snapshots.size() > KEPT) {
            sql.update("DROP SNAPSHOT " + snapshots.remove().name + " ON archive");
        }
    }

    @Override
    public void verify(Sql reader) throws SQLException {
        assertThat(snapshots).isNotEmpty();
        for (Saved saved : snapshots) {
            reader.update("RESTORE SNAPSHOT crash." + saved.name + " FROM archive ON (events AS restored)");
            awaitLastJob(reader, "RESTORE");
            assertThat(Reader.statementsIn(reader, "crash.restored"))
                    .as("statements in %s", saved)
                    .isGreaterThanOrEqualTo(saved.statements);
            assertThat(reader.rows("SELECT * FROM crash.restored EXCEPT SELECT * FROM crash.events"))
                    .isEmpty();
            reader.update("DROP TABLE crash.restored FORCE");
        }
    }

    private static void awaitLastJob(Sql sql, String kind) throws SQLException {
        for (int polls = 0; polls < 600; polls++) {
            List<String> states = sql.column("SHOW " + kind + " FROM crash", "State");
            String state = states.get(states.size() - 1);
            if (state.equals("FINISHED")) {
                return;
            }
            if (state.equals("CANCELLED")) {
                throw new SQLException(
                        sql.column("SHOW " + kind + " FROM crash", "Status").get(states.size() - 1));
            }
            LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
        }
        throw new AssertionError("The last " + kind + " does not end");
    }
}
