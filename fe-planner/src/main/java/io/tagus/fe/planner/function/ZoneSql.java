package io.tagus.fe.planner.function;

import io.tagus.be.api.query.DuckDbSql;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Moves a TIMESTAMP between UTC and a zone, as DuckDB SQL. The zone is spelled out, so a backend's own never matters. */
final class ZoneSql {
    private ZoneSql() {}

    static String toUtc(String time, ZoneId zone) {
        return zone.normalized() instanceof ZoneOffset offset
                ? "(" + time + " - to_seconds(" + offset.getTotalSeconds() + "))"
                : "timezone('UTC', timezone(" + DuckDbSql.text(zone.getId()) + ", " + time + "))";
    }

    static String fromUtc(String time, ZoneId zone) {
        return zone.normalized() instanceof ZoneOffset offset
                ? "(" + time + " + to_seconds(" + offset.getTotalSeconds() + "))"
                : "timezone(" + DuckDbSql.text(zone.getId()) + ", timezone('UTC', " + time + "))";
    }
}
