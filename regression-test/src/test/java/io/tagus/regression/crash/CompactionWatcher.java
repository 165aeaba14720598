package io.tagus.regression.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A step ends when an append-only table has fewer segments than a moment ago. So the kill, which waits for steps,
 * comes in a run that did compact, and often while the other tablets of the same round are being compacted.
 */
record CompactionWatcher(String table) implements Client {
    @Override
    public void step(Sql sql) throws SQLException {
        AtomicInteger before = new AtomicInteger(segments(sql));
        await("compaction of " + table)
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofMinutes(1))
                .until(() -> {
                    int now = segments(sql);
                    return now < before.getAndSet(now);
                });
    }

    @Override
    public void verify(Sql reader) throws SQLException {
        List<String> states = reader.column("SHOW REPLICA STATUS FROM " + table, "Status");
        assertThat(states).as("replicas of %s", table).containsOnly("OK");
    }

    private int segments(Sql sql) throws SQLException {
        return sql.column("SHOW TABLETS FROM " + table, "VersionCount").stream()
                .mapToInt(Integer::parseInt)
                .sum();
    }
}
