package io.tagus.fe.server.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagus.fe.server.SqlCalls;
import java.time.Duration;
import java.util.List;

/** Runs backups and restores in a connection's default database, and waits for them. */
public record SnapshotSql(SqlCalls sql) {
    static final String OK = "[OK]";

    public void finish(String statement) {
        assertThat(run(statement)).isEqualTo(OK);
    }

    /** The Status that the job ends with. */
    String run(String statement) {
        sql.execute(statement);
        return awaitEnd(statement.substring(0, statement.indexOf(' ')));
    }

    /** @param kind BACKUP or RESTORE */
    String awaitEnd(String kind) {
        await().atMost(Duration.ofMinutes(2))
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(10))
                .until(() -> List.of("FINISHED", "CANCELLED").contains(last(kind, "State")));
        return last(kind, "Status");
    }

    String last(String kind, String column) {
        List<String> cells = sql.column("SHOW " + kind, column);
        return cells.get(cells.size() - 1);
    }
}
