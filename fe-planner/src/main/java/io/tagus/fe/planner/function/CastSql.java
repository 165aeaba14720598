package io.tagus.fe.planner.function;

import io.tagus.be.api.query.Conversion;
import io.tagus.be.api.query.DuckDbSql;
import io.tagus.be.api.query.NestedSql;
import io.tagus.be.api.query.ValueSql;
import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.TypeKind;
import io.tagus.fe.planner.types.Types;
import java.time.ZoneId;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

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
    /** A string without its quotes, and NULL for null. DuckDB does not get to read a number, which it would round. */
    static final String JSON_TEXT =
            "CASE WHEN starts_with($1, '\"') THEN json_extract_string($1, '$') ELSE nullif($1, 'null') END";

    private static final String JSON_SCALAR =
            "CASE $1 WHEN 'true' THEN '1' WHEN 'false' THEN '0' ELSE " + JSON_TEXT + " END";

    private CastSql() {}

    /** Fails on a value that does not convert. */
    public static String strict(ColumnType from, ColumnType to) {
        if (to.kind().isText()) {
            return text(from);
        }
        if (from.hasShapeOf(to)) {
            return parts(from, to, CastSql::strict);
        }
        if (from.kind().isText() && !to.kind().isScalar()) {
            return Conversion.ofText(to).orFail("$1", "''");
        }
        return from.kind() == TypeKind.DATETIME && to.kind() == TypeKind.DATETIME
                ? rounded("$1", from.scale(), to.scale())
                : "CAST($1 AS " + DuckDbSql.type(to) + ")";
    }

    /** Gives NULL for a value that does not convert. */
    static String lenient(ColumnType from, ColumnType to, ZoneId zone) {
        if (from.hasShapeOf(to)) {
            return parts(from, to, (a, b) -> lenient(a, b, zone));
        }
        if (from.kind() == TypeKind.JSON && to.kind().isScalar() && !to.kind().isText()) {
            return "list_transform([%s], lambda _scalar: %s)[1]"
                    .formatted(JSON_SCALAR, jsonScalar(to, zone).replace("$1", "_scalar"));
        }
        return switch (to.kind()) {
            case JSON -> from.kind().isText() ? Conversion.ofText(to).orNull("$1") : ValueSql.json("$1", from);
            case BITMAP, ARRAY, MAP, STRUCT -> Conversion.ofText(to).orNull("$1");
            case BOOLEAN -> truth(from);
            case TINYINT, SMALLINT, INT, BIGINT, LARGEINT, FLOAT, DOUBLE, DECIMAL -> number(from, to);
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

    /** Converts the text of a JSON scalar. A number may have an exponent there, also where an integer is wanted. */
    private static String jsonScalar(ColumnType to, ZoneId zone) {
        String plain = lenient(ColumnType.STRING, to, zone);
        if (!Types.isWhole(to)) {
            return plain;
        }
        String scaled = number(ColumnType.DOUBLE, to).replace("$1", number(ColumnType.STRING, ColumnType.DOUBLE));
        return "CASE WHEN contains(lower($1), 'e') THEN " + scaled + " ELSE " + plain + " END";
    }

    /** A nested type or a bitmap converts to text, to JSON and to its like, and from text and JSON. */
    static void checkPossible(ColumnType from, ColumnType to) {
        if (from.hasShapeOf(to)) {
            IntStream.range(0, from.members().size()).forEach(i -> checkPossible(from.member(i), to.member(i)));
        } else if ((isCollection(from) || isCollection(to))
                && !isDocument(from)
                && !isDocument(to)
                && !from.equals(ColumnType.NOTHING)) {
            throw ErrorCode.INVALID.error("A value of the type %s cannot be converted to %s", from, to);
        }
    }

    private static boolean isCollection(ColumnType type) {
        return type.kind().isNested() || type.kind() == TypeKind.BITMAP;
    }

    private static boolean isDocument(ColumnType type) {
        return type.kind().isText() || type.kind() == TypeKind.JSON;
    }

    private static String parts(ColumnType from, ColumnType to, BiFunction<ColumnType, ColumnType, String> conversion) {
        return NestedSql.transform("$1", from, (part, i) -> {
            boolean same = from.member(i).equals(to.member(i)) || from.member(i).equals(ColumnType.NOTHING);
            return same
                    ? "CAST(" + part + " AS " + DuckDbSql.type(to.member(i)) + ")"
                    : conversion.apply(from.member(i), to.member(i)).replace("$1", part);
        });
    }

    private static String text(ColumnType from) {
        return ValueSql.text("$1", from);
    }

    private static String truth(ColumnType from) {
        if (from.kind().isText()) {
            return "CASE lower(trim($1)) WHEN 'true' THEN true WHEN 'false' THEN false ELSE "
                    + number(from, ColumnType.DOUBLE) + " <> 0 END";
        }
        return (from.kind().isTemporal() ? number(from, ColumnType.BIGINT) : "$1") + " <> 0";
    }

    private static String number(ColumnType from, ColumnType to) {
        boolean whole = Types.isWhole(to);
        String source =
                switch (from.kind()) {
                    case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, LARGEINT -> "$1";
                    case FLOAT, DOUBLE, DECIMAL -> whole ? "trunc($1)" : "$1";
                    case DATE -> "strftime($1, '%Y%m%d')";
                    case DATETIME -> "strftime($1, '%Y%m%d%H%M%S')";
                    case CHAR, VARCHAR, STRING -> whole ? INTEGER_IN_TEXT : NUMBER_IN_TEXT;
                    case JSON, BITMAP, ARRAY, MAP, STRUCT -> throw new IllegalArgumentException(from + " is no scalar");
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
