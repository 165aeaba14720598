package io.tagus.fe.planner.function;

import static io.tagus.fe.planner.function.Parameter.DATETIME;
import static io.tagus.fe.planner.function.Parameter.TEXT;
import static io.tagus.fe.planner.function.Signature.takes;

import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Writes and reads dates by the dialect's format codes, which differ from those of DuckDB's strftime. */
final class DateFormats {
    private static final Pattern PIECE = Pattern.compile("%.|[^%]+|%", Pattern.DOTALL);
    private static final Pattern TIME_CODE = Pattern.compile("%[fHhIiklprSsT]");

    private DateFormats() {}

    static void define(Definitions table) {
        table.add("DATE_FORMAT", takes(DATETIME, TEXT), call -> format(call, call.argument(0), call.constant(1)))
                .means("d, format*", "By MySQL's codes: `%i` is the minute, `%M` the month's name");
        table.add("TIME_FORMAT", takes(TEXT, TEXT), call -> {
                    RexNode time = call.as(
                            "DATE '1970-01-01' + TRY_CAST($1 AS TIME)",
                            ColumnType.datetime(ColumnType.MAX_DATETIME_SCALE),
                            call.argument(0));
                    return format(call, time, call.constant(1));
                })
                .means("t, format*", "The same for a time of day");
        table.add("STR_TO_DATE", takes(TEXT, TEXT), DateFormats::parse)
                .means("s, format*", "Reads by those codes, except `%D`, `%u`, `%V` and `%X`");
    }

    /** The format's own text goes to DuckDB as operands, never as part of the template. */
    static RexNode format(Call call, RexNode time, @Nullable Object format) {
        if (!(format instanceof String text) || text.isEmpty()) {
            return call.value(null, ColumnType.VARCHAR);
        }
        List<RexNode> operands = new ArrayList<>(List.of(time));
        List<String> parts = new ArrayList<>();
        StringBuilder pending = new StringBuilder();
        Runnable flush = () -> {
            if (!pending.isEmpty()) {
                operands.add(call.expressions().literal(pending.toString()));
                parts.add("strftime($1, $" + operands.size() + ")");
                pending.setLength(0);
            }
        };
        for (String piece : pieces(text)) {
            String computed = computed(piece);
            if (computed == null) {
                pending.append(strftime(piece));
            } else {
                flush.run();
                parts.add(computed);
            }
        }
        flush.run();
        return call.expressions().duckDb(call.name(), String.join(" || ", parts), ColumnType.VARCHAR, operands);
    }

    private static RexNode parse(Call call) {
        if (!(call.constant(1) instanceof String format) || format.isEmpty()) {
            return call.value(null, ColumnType.DATETIME);
        }
        List<String> pieces = pieces(format);
        for (String piece : pieces) {
            if (computed(piece) != null) {
                throw ErrorCode.UNSUPPORTED.error("STR_TO_DATE with %s is not supported", piece);
            }
        }
        ColumnType type = ColumnType.DATE;
        if (pieces.stream().anyMatch(TIME_CODE.asMatchPredicate())) {
            type = ColumnType.datetime(pieces.contains("%f") ? ColumnType.MAX_DATETIME_SCALE : 0);
        }
        // The text may go on beyond a date, or stop before the time.
        String whole = pieces.stream().map(DateFormats::strftime).collect(Collectors.joining());
        String dateOnly = pieces.stream()
                .takeWhile(TIME_CODE.asMatchPredicate().negate())
                .map(DateFormats::strftime)
                .collect(Collectors.joining())
                .strip();
        String other = type.kind() == TypeKind.DATE ? whole + " %H:%M:%S" : dateOnly.isEmpty() ? whole : dateOnly;
        Expressions expressions = call.expressions();
        // DuckDB would also read words such as "infinity".
        return call.as(
                "CASE WHEN regexp_matches($1, '\\d') THEN try_strptime($1, [$2, $3]) END",
                type,
                call.argument(0),
                expressions.literal(whole),
                expressions.literal(other));
    }

    private static List<String> pieces(String format) {
        return PIECE.matcher(format).results().map(piece -> piece.group()).toList();
    }

    /** The SQL for a code that strftime lacks; otherwise null. */
    private static @Nullable String computed(String piece) {
        return switch (piece) {
            case "%D" -> """
                    (day($1) || CASE WHEN day($1) IN (1, 21, 31) THEN 'st' WHEN day($1) IN (2, 22) THEN 'nd' \
                    WHEN day($1) IN (3, 23) THEN 'rd' ELSE 'th' END)""";
            case "%u" -> "printf('%02d', " + Weeks.number(1) + ")";
            case "%V" -> "printf('%02d', " + Weeks.number(2) + ")";
            case "%X" -> "printf('%04d', " + Weeks.year(2) + ")";
            default -> null;
        };
    }

    private static String strftime(String piece) {
        return switch (piece) {
            case "%a", "%b", "%d", "%f", "%H", "%I", "%j", "%m", "%p", "%S", "%U", "%w", "%Y", "%y", "%%" -> piece;
            case "%c" -> "%-m";
            case "%e" -> "%-d";
            case "%h" -> "%I";
            case "%i" -> "%M";
            case "%k" -> "%-H";
            case "%l" -> "%-I";
            case "%M" -> "%B";
            case "%r" -> "%I:%M:%S %p";
            case "%s" -> "%S";
            case "%T" -> "%H:%M:%S";
            case "%v" -> "%V";
            case "%W" -> "%A";
            case "%x" -> "%G";
            case "%" -> "%%";
            default -> piece.startsWith("%") ? piece.substring(1) : piece;
        };
    }
}
