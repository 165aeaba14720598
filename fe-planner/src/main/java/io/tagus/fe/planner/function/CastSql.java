package io.tagus.fe.planner.function;

import io.tagus.be.api.query.DuckDbSql;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.TypeKind;
import java.time.ZoneId;

/** Conversions as DuckDB SQL over {@code $1}. DuckDB's own round, read hexadecimal, and print {@code 1.0}. */
public final class CastSql {
    private static final String INTEGER_IN_TEXT = "regexp_extract($1, '^\\s*([+-]?\\d+)(\\.\\d*)?\\s*$', 1)";
    private static final String NUMBER_IN_TEXT =
            "regexp_extract($1, '^\\s*([+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?)\\s*$', 1)";
    private static final String HAS_OFFSET = "regexp_matches($1, '^\\s*\\d{4}-.*:[\\d.]+\\s*(Z|[+-][\\d:]+)\\s*$')";

    /** DuckDB takes no space around an offset, and needs two digits for its hours. */
    private static final String WITH_PLAIN_OFFSET = """
            regexp_replace(regexp_replace($1, '\\s*(Z|[+-][\\d:]+)\\s*$', '\\1'), '([+-])(\\d(:\\d\\d)?)$', '\\10\\2')""";

    private static final String PLAIN_TIME = """
            WHEN regexp_matches($1, '^\\s*\\d{4}([-/]\\d\\d?){2}([ T]+([01]?\\d|2[0-3]):[\\d:.]+)?\\s*$') \
            THEN TRY_CAST($1 AS TIMESTAMP) \
            WHEN regexp_matches($1, '^\\s*\\d{8}(T?\\d{6}(\\.\\d+)?)?\\s*$') \
            THEN try_strptime(replace($1, 'T', ''), ['%Y%m%d', '%Y%m%d%H%M%S', '%Y%m%d%H%M%S.%f']) \
            WHEN regexp_matches($1, '^\\s*\\d\\d-') THEN try_strptime($1, ['%y-%m-%d', '%y-%m-%d %H:%M:%S'])""";
    private static final int DATETIME_LENGTH = "2000-01-01 00:00:00".length();

    private CastSql() {}

    /** Fails on a value that does not convert. */
    public static String strict(ColumnType from, ColumnType to) {
        if (to.kind().isText()) {
            return text(from);
        }
        return from.kind() == TypeKind.DATETIME && to.kind() == TypeKind.DATETIME
                ? rounded("$1", from.scale(), to.scale())
                : "CAST($1 AS " + DuckDbSql.type(to) + ")";
    }

    /** Gives NULL for a value that does not convert. */
    static String lenient(ColumnType from, ColumnType to, ZoneId zone) {
        return switch (to.kind()) {
            case BOOLEAN -> truth(from);
            case TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DECIMAL -> number(from, to);
            case DATE -> "CAST(" + time(from, zone) + " AS DATE)";
            case DATETIME ->
                rounded(
                        time(from, zone),
                        from.kind().isTemporal() ? from.scale() : ColumnType.MAX_DATETIME_SCALE,
                        to.scale());
            case CHAR, VARCHAR, STRING ->
                to.precision() >= ColumnType.MAX_VARCHAR_BYTES
                        ? text(from)
                        : "left(" + text(from) + ", " + to.precision() + ")";
        };
    }

    /** Whether DuckDB's own conversion to text is the dialect's. */
    static boolean printsPlainly(ColumnType type) {
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INT, BIGINT, DATE, CHAR, VARCHAR, STRING -> true;
            case DECIMAL -> type.precision() > type.scale();
            case DATETIME -> type.scale() == 0;
            case BOOLEAN, FLOAT, DOUBLE -> false;
        };
    }

    private static String text(ColumnType from) {
        String plain = "CAST($1 AS VARCHAR)";
        return switch (from.kind()) {
            case CHAR, VARCHAR, STRING -> "$1";
            case TINYINT, SMALLINT, INT, BIGINT, DATE -> plain;
            case BOOLEAN -> "CAST(CAST($1 AS TINYINT) AS VARCHAR)";
            case FLOAT, DOUBLE -> "regexp_replace(" + plain + ", '\\.0$', '')";
            case DECIMAL -> printsPlainly(from) ? plain : "regexp_replace(" + plain + ", '^(-?)0?\\.', '\\10.')";
            case DATETIME ->
                printsPlainly(from)
                        ? plain
                        : "left(strftime($1, '%Y-%m-%d %H:%M:%S.%f'), " + (DATETIME_LENGTH + 1 + from.scale()) + ")";
        };
    }

    private static String truth(ColumnType from) {
        if (from.kind().isText()) {
            return "CASE lower(trim($1)) WHEN 'true' THEN true WHEN 'false' THEN false ELSE "
                    + number(from, ColumnType.DOUBLE) + " <> 0 END";
        }
        return (from.kind().isTemporal() ? number(from, ColumnType.BIGINT) : "$1") + " <> 0";
    }

    private static String number(ColumnType from, ColumnType to) {
        boolean whole = to.kind().isInteger();
        String source =
                switch (from.kind()) {
                    case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT -> "$1";
                    case FLOAT, DOUBLE, DECIMAL -> whole ? "trunc($1)" : "$1";
                    case DATE -> "strftime($1, '%Y%m%d')";
                    case DATETIME -> "strftime($1, '%Y%m%d%H%M%S')";
                    case CHAR, VARCHAR, STRING -> whole ? INTEGER_IN_TEXT : NUMBER_IN_TEXT;
                };
        return "TRY_CAST(" + source + " AS " + DuckDbSql.type(to) + ")";
    }

    private static String time(ColumnType from, ZoneId zone) {
        if (from.kind().isTemporal()) {
            return "CAST($1 AS TIMESTAMP)";
        }
        String withOffset =
                ZoneSql.fromUtc("timezone('UTC', TRY_CAST(" + WITH_PLAIN_OFFSET + " AS TIMESTAMPTZ))", zone);
        return ("CASE WHEN " + HAS_OFFSET + " THEN " + withOffset + " " + PLAIN_TIME + " END")
                .replace("$1", text(from));
    }

    private static String rounded(String time, int fromScale, int toScale) {
        if (toScale >= fromScale) {
            return time;
        }
        long micros = (long) Math.pow(10, ColumnType.MAX_DATETIME_SCALE - toScale);
        return "nullif(time_bucket(to_microseconds(%s), %s + to_microseconds(%s)), TIMESTAMP '10000-01-01')"
                .formatted(micros, time, micros / 2);
    }
}
