package io.tagus.fe.planner.function;

import static io.tagus.fe.planner.function.Parameter.ANY;
import static io.tagus.fe.planner.function.Parameter.INTEGER;
import static io.tagus.fe.planner.function.Parameter.TEXT;
import static io.tagus.fe.planner.function.Signature.repeating;
import static io.tagus.fe.planner.function.Signature.takes;

import io.tagus.be.api.query.DuckDbSql;
import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;

/** Functions over text. Positions count characters from 1. */
final class TextFunctions {
    private static final ColumnType INT = ColumnType.INT;
    private static final ColumnType BOOLEAN = ColumnType.BOOLEAN;

    /** DuckDB takes positions and lengths only within 32 bits. */
    private static final long FARTHEST = Integer.MAX_VALUE;

    private TextFunctions() {}

    static void define(Definitions table) {
        defineMeasures(table);
        defineEdits(table);
        defineMatches(table);
        defineCodes(table);
    }

    private static void defineMeasures(Definitions table) {
        table.add("LENGTH OCTET_LENGTH", takes(TEXT), INT, "strlen($1)");
        table.add("BIT_LENGTH", takes(TEXT), INT, "strlen($1) * 8");
        table.add("CHAR_LENGTH CHARACTER_LENGTH", takes(TEXT), INT, "length($1)");
        table.add(
                "ASCII",
                takes(TEXT),
                INT,
                "CASE WHEN $1 = '' THEN 0 ELSE CAST('0x' || left(hex(left($1, 1)), 2) AS INTEGER) END");
        table.add("INSTR", takes(TEXT, TEXT), INT, "instr($1, $2)");
        table.add("LOCATE", takes(TEXT, TEXT), INT, "instr($2, $1)");
        table.add("LOCATE", takes(TEXT, TEXT, INTEGER), INT, """
                CASE WHEN $1 IS NULL OR $2 IS NULL OR $3 IS NULL THEN NULL WHEN $3 < 1 OR $3 > length($2) + 1 THEN 0 \
                ELSE coalesce(nullif(instr(substring($2, $3), $1), 0) + $3 - 1, 0) END""");
        table.add("FIND_IN_SET", takes(TEXT, TEXT), INT, """
                CASE WHEN $1 IS NULL OR $2 IS NULL THEN NULL \
                ELSE coalesce(list_position(string_split(nullif($2, ''), ','), $1), 0) END""");
        table.add("STRCMP", takes(TEXT, TEXT), INT, "CAST($1 > $2 AS INTEGER) - CAST($1 < $2 AS INTEGER)");
    }

    private static void defineEdits(Definitions table) {
        table.add("CONCAT", repeating(1, TEXT), call -> call.as(placeholders(1, call.size(), " || "), call.textType()));
        table.addText("CONCAT_WS", repeating(2, TEXT), "concat_ws($*)");
        table.addText("UPPER UCASE", takes(TEXT), "upper($1)");
        table.addText("LOWER LCASE", takes(TEXT), "lower($1)");
        table.addText("REVERSE", takes(TEXT), "reverse($1)");
        table.addText("REPLACE", takes(TEXT, TEXT, TEXT), "replace($1, $2, $3)");
        table.addText("INSERT", takes(TEXT, INTEGER, INTEGER, TEXT), """
                CASE WHEN $2 IS NULL OR $3 IS NULL OR $4 IS NULL THEN NULL WHEN $2 NOT BETWEEN 1 AND length($1) THEN $1 \
                ELSE left($1, $2 - 1) || $4 || CASE WHEN $3 BETWEEN 0 AND length($1) THEN substring($1, $2 + $3) ELSE '' END END""");
        table.addText("TRIM", takes(TEXT), "trim($1, ' ')");
        table.addText("LTRIM", takes(TEXT), "ltrim($1, ' ')");
        table.addText("RTRIM", takes(TEXT), "rtrim($1, ' ')");
        table.addText("TRIM", takes(TEXT, TEXT), without(without("$1", "^", ""), "", "$"));
        table.addText("LTRIM", takes(TEXT, TEXT), without("$1", "^", ""));
        table.addText("RTRIM", takes(TEXT, TEXT), without("$1", "", "$"));
        table.add("SUBSTRING SUBSTR MID", takes(TEXT, INTEGER, INTEGER).needing(2), TextFunctions::substring);
        table.addText("LEFT STRLEFT", takes(TEXT, INTEGER), "left($1, " + count("$2") + ")");
        table.addText("RIGHT STRRIGHT", takes(TEXT, INTEGER), "right($1, " + count("$2") + ")");
        table.addText("LPAD", takes(TEXT, INTEGER, TEXT), pad("lpad"));
        table.addText("RPAD", takes(TEXT, INTEGER, TEXT), pad("rpad"));
        table.addText("REPEAT", takes(TEXT, INTEGER), bounded("strlen($1) * CAST($2 AS HUGEINT)", "repeat($1, $2)"));
        table.addText("SPACE", takes(INTEGER), bounded("$1", "repeat(' ', $1)"));
        table.add(
                "ELT",
                repeating(2, INTEGER, TEXT),
                call -> call.as(
                        "CASE WHEN $1 > 0 THEN list_extract([" + placeholders(2, call.size(), ", ") + "], $1) END",
                        call.textType()));
        table.addText("SPLIT_PART", takes(TEXT, TEXT, INTEGER), "list_extract(string_split($1, $2), $3)");
        table.addText("SUBSTRING_INDEX", takes(TEXT, TEXT, INTEGER), """
                CASE WHEN $1 IS NULL OR $2 IS NULL OR $3 IS NULL THEN NULL WHEN $2 = '' OR $3 = 0 THEN '' \
                ELSE list_reduce(CASE WHEN $3 > 0 THEN string_split($1, $2)[1:$3] ELSE string_split($1, $2)[$3:] END, \
                lambda head, part: head || $2 || part) END""");
    }

    private static void defineMatches(Definitions table) {
        table.add("LIKE", takes(TEXT, TEXT), TextFunctions::like);
        table.add("LIKE", takes(TEXT, TEXT, TEXT), call -> {
            if (call.constant(2) instanceof String escape && !escape.matches("\\p{ASCII}?")) {
                throw ErrorCode.WRONG_ARGUMENTS.error(
                        "Incorrect arguments to ESCAPE: '%s' is not one ASCII character", escape);
            }
            return call.as("$1 LIKE $2 ESCAPE $3", BOOLEAN);
        });
        table.add("STARTS_WITH", takes(TEXT, TEXT), BOOLEAN, "starts_with($1, $2)");
        table.add("ENDS_WITH", takes(TEXT, TEXT), BOOLEAN, "ends_with($1, $2)");
        table.add("REGEXP", takes(TEXT, TEXT), BOOLEAN, "regexp_matches($1, $2)");
        table.addText("REGEXP_REPLACE", takes(TEXT, TEXT, TEXT), "regexp_replace($1, $2, $3, 'g')");
        table.add(
                "REGEXP_EXTRACT",
                takes(TEXT, TEXT, INTEGER),
                call -> call.constant(2) == null
                        ? call.value(null, call.textType())
                        : call.as("regexp_extract($1, $2, CAST($3 AS INTEGER))", call.textType()));
    }

    private static void defineCodes(Definitions table) {
        table.add("HEX", takes(ANY), call -> {
            Parameter read = call.type(0).kind().isNumber() ? INTEGER : TEXT;
            return call.as("hex($1)", call.textType(), read.convert(call.expressions(), call.argument(0)));
        });
        table.addText("UNHEX", takes(TEXT), "try(decode(unhex($1)))");
        table.addText("TO_BASE64", takes(TEXT), "to_base64(encode($1))");
        table.addText("FROM_BASE64", takes(TEXT), "try(decode(from_base64($1)))");
        table.add("MD5", takes(TEXT), ColumnType.varchar(32), "md5($1)");
        table.add("SHA1 SHA", takes(TEXT), ColumnType.varchar(40), "sha1($1)");
        table.add("SHA2", takes(TEXT, INTEGER), call -> {
            if (call.constant(1) instanceof Long bits && bits != 256) {
                throw ErrorCode.UNSUPPORTED.error("SHA2 of %s bits is not supported; use 256", bits);
            }
            return call.as("CASE WHEN $2 IS NOT NULL THEN sha256($1) END", ColumnType.varchar(64));
        });
        table.addVolatile(
                "UUID",
                takes(),
                call -> call.expressions()
                        .perRow("UUID", "CAST(uuid() AS VARCHAR)", ColumnType.varchar(36), List.of()));
    }

    /** With no ESCAPE clause, DuckDB can turn a pattern into a prefix or substring search. */
    private static RexNode like(Call call) {
        if (call.literal(1) instanceof String pattern && pattern.indexOf('\\') < 0) {
            return call.as("$1 LIKE $2", BOOLEAN);
        }
        // A backslash that ends the pattern stands for itself.
        return call.as(
                "$1 LIKE regexp_replace($2, '(?s)^(([^\\\\]|\\\\.)*)\\\\$', '\\1\\\\\\\\') ESCAPE '\\'", BOOLEAN);
    }

    private static RexNode substring(Call call) {
        String length = call.size() == 3 ? ", " + count("$3") : "";
        if (call.literal(1) instanceof Long start && start > 0 && start < FARTHEST) {
            return call.as("substring($1, $2" + length + ")", call.textType());
        }
        String start = "CASE WHEN $2 = 0 OR $2 NOT BETWEEN -length($1) AND length($1) THEN length($1) + 1 ELSE $2 END";
        return call.as("substring($1, " + start + length + ")", call.textType());
    }

    /** A number of characters; a negative one is none. */
    private static String count(String value) {
        return "CASE WHEN %1$s < 0 THEN 0 WHEN %1$s > %2$s THEN %2$s ELSE %1$s END".formatted(value, FARTHEST);
    }

    private static String pad(String function) {
        return bounded(
                "$2",
                "CASE WHEN $2 < 0 THEN NULL WHEN $3 = '' AND $2 > length($1) THEN '' ELSE " + function
                        + "($1, CAST($2 AS INTEGER), $3) END");
    }

    /** Fails before making text that no column could hold. */
    private static String bounded(String length, String text) {
        String refusal = DuckDbSql.raise(
                ErrorCode.TOO_LONG,
                DuckDbSql.text("The result would be longer than " + ColumnType.MAX_STRING_BYTES + " bytes"));
        return "CASE WHEN " + length + " > " + ColumnType.MAX_STRING_BYTES + " THEN " + refusal + " ELSE " + text
                + " END";
    }

    /** Removes repeats of the whole of {@code $2} at one end. DuckDB's trim would remove any of its characters. */
    private static String without(String text, String start, String end) {
        return "regexp_replace(" + text + ", '" + start + "(' || regexp_escape($2) || ')+" + end + "', '')";
    }

    private static String placeholders(int first, int last, String separator) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(position -> "$" + position)
                .collect(Collectors.joining(separator));
    }
}
