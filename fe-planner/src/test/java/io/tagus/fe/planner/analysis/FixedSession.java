package io.tagus.fe.planner.analysis;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.planner.context.SessionFacts;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;

/** A session in Lisbon whose clock stands still. */
record FixedSession(List<Constant> parameters) implements SessionFacts {
    @Override
    public String database() {
        return "shop";
    }

    @Override
    public String sessionUser() {
        return "ana@127.0.0.1";
    }

    @Override
    public String currentUser() {
        return "ana@%";
    }

    @Override
    public long lastInsertId() {
        return 0;
    }

    @Override
    public long connectionId() {
        return 7;
    }

    @Override
    public ZoneId timeZone() {
        return ZoneId.of("Europe/Lisbon");
    }

    @Override
    public Instant now() {
        return Instant.parse("2024-07-15T23:30:45.678901Z");
    }

    @Override
    public Constant systemVariable(String name, boolean global) {
        return new Constant((global ? "global " : "session ") + name, ColumnType.VARCHAR);
    }

    @Override
    public Constant userVariable(String name) {
        return new Constant(name.equals("three") ? 3L : null, ColumnType.BIGINT);
    }

    @Override
    public void warn(String message) {
        throw new AssertionError("Unexpected warning: " + message);
    }
}
