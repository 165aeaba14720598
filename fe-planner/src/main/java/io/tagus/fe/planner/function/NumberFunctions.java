package io.tagus.fe.planner.function;

import static io.tagus.fe.planner.function.Parameter.DOUBLE;
import static io.tagus.fe.planner.function.Parameter.INTEGER;
import static io.tagus.fe.planner.function.Parameter.NUMBER;
import static io.tagus.fe.planner.function.Signature.takes;

import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.TypeKind;
import io.tagus.fe.planner.types.CommonTypes;
import io.tagus.fe.planner.types.Types;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.rex.RexNode;

/** Operators and functions over numbers. Outside its domain, a function gives NULL. */
final class NumberFunctions {
    private static final ColumnType REAL = ColumnType.DOUBLE;

    private static final int MOST_FORMAT_PLACES = 18;

    private NumberFunctions() {}

    static void define(Definitions table) {
        table.add("ADD", takes(NUMBER, NUMBER), Arithmetic::add);
        table.add("SUBTRACT", takes(NUMBER, NUMBER), Arithmetic::subtract);
        table.add("MULTIPLY", takes(NUMBER, NUMBER), Arithmetic::multiply);
        table.add("DIVIDE", takes(NUMBER, NUMBER), Arithmetic::divide);
        table.add("DIV", takes(NUMBER, NUMBER), Arithmetic::divideWhole);
        table.add("MOD", takes(NUMBER, NUMBER), Arithmetic::remainder);
        table.add("NEGATIVE", takes(NUMBER), Arithmetic::negate);
        table.add("POSITIVE", takes(NUMBER), call -> call.argument(0));

        table.add("ABS", takes(NUMBER), NumberFunctions::absolute);
        table.add("SIGN", takes(NUMBER), ColumnType.TINYINT, "sign($1)");
        table.add("ROUND", takes(NUMBER, INTEGER).needing(1), call -> round(call, "round"));
        table.add("TRUNCATE", takes(NUMBER, INTEGER).needing(1), call -> round(call, "trunc"));
        table.add("CEIL CEILING", takes(NUMBER), call -> whole(call, "ceil"));
        table.add("FLOOR", takes(NUMBER), call -> whole(call, "floor"));

        table.add("PI", takes(), REAL, "pi()");
        table.add("E", takes(), REAL, "exp(1)");
        table.add("EXP", takes(DOUBLE), REAL, finite("exp($1)"));
        table.add("POW POWER", takes(DOUBLE, DOUBLE), REAL, finite("pow($1, $2)"));
        table.add("SQRT", takes(DOUBLE), REAL, "CASE WHEN $1 >= 0 THEN sqrt($1) END");
        table.add("CBRT", takes(DOUBLE), REAL, "cbrt($1)");
        table.add("LN LOG", takes(DOUBLE), REAL, "CASE WHEN $1 > 0 THEN ln($1) END");
        table.add(
                "LOG", takes(DOUBLE, DOUBLE), REAL, "CASE WHEN $1 > 0 AND $1 <> 1 AND $2 > 0 THEN ln($2) / ln($1) END");
        table.add("LOG2", takes(DOUBLE), REAL, "CASE WHEN $1 > 0 THEN log2($1) END");
        table.add("LOG10", takes(DOUBLE), REAL, "CASE WHEN $1 > 0 THEN log10($1) END");
        for (String name : List.of("sin", "cos", "tan", "atan", "degrees", "radians")) {
            table.add(name.toUpperCase(Locale.ROOT), takes(DOUBLE), REAL, name + "($1)");
        }
        table.add("COT", takes(DOUBLE), REAL, "1 / nullif(tan($1), 0)");
        table.add("ASIN", takes(DOUBLE), REAL, "CASE WHEN abs($1) <= 1 THEN asin($1) END");
        table.add("ACOS", takes(DOUBLE), REAL, "CASE WHEN abs($1) <= 1 THEN acos($1) END");
        table.add("ATAN2", takes(DOUBLE, DOUBLE), REAL, "atan2($1, $2)");
        table.addVolatile(
                "RAND RANDOM", takes(), call -> call.expressions().perRow("RAND", "random()", REAL, List.of()));

        table.addVolatile("RAND RANDOM", takes(INTEGER), call -> {
            throw ErrorCode.UNSUPPORTED.error("RAND with a seed is not supported");
        });
        table.add("FORMAT", takes(NUMBER, INTEGER), NumberFunctions::format);

        defineBits(table);
    }

    private static void defineBits(Definitions table) {
        table.add("BITAND", takes(INTEGER, INTEGER), ColumnType.BIGINT, "$1 & $2");
        table.add("BITOR", takes(INTEGER, INTEGER), ColumnType.BIGINT, "$1 | $2");
        table.add("BITXOR", takes(INTEGER, INTEGER), ColumnType.BIGINT, "xor($1, $2)");
        table.add("BITNOT", takes(INTEGER), ColumnType.BIGINT, "~ $1");
        table.add("BIT_SHIFT_LEFT", takes(INTEGER, INTEGER), ColumnType.BIGINT, shift("<<"));
        table.add("BIT_SHIFT_RIGHT", takes(INTEGER, INTEGER), ColumnType.BIGINT, shift(">>"));
        table.add("BIT_COUNT", takes(INTEGER), ColumnType.TINYINT, "bit_count($1)");
        table.addText("BIN", takes(INTEGER), "bin($1)");
    }

    /** Shifts all 64 bits, filling with zeros. DuckDB refuses to shift a number's sign. */
    private static String shift(String operator) {
        return "CASE WHEN $2 BETWEEN 0 AND 63 THEN CAST(CAST($1 AS BIT) " + operator
                + " CAST($2 AS INTEGER) AS BIGINT) ELSE $1 & $2 & 0 END";
    }

    private static String finite(String value) {
        return "CASE WHEN isfinite(" + value + ") THEN " + value + " END";
    }

    private static RexNode absolute(Call call) {
        ColumnType type = call.type(0).kind().isInteger() ? Arithmetic.wider(call.type(0)) : call.type(0);
        return call.as("abs($1)", type, call.expressions().widen(call.argument(0), type));
    }

    private static RexNode whole(Call call, String function) {
        ColumnType type = call.type(0);
        if (type.kind().isInteger()) {
            return call.argument(0);
        }
        return call.as(function + "($1)", type.kind() == TypeKind.DECIMAL ? roundedType(type, 0) : type);
    }

    private static RexNode round(Call call, String function) {
        ColumnType type = call.type(0);
        if (call.size() == 1) {
            return whole(call, function);
        }
        if (type.kind() == TypeKind.DOUBLE) {
            return call.as(function + "($1, CAST($2 AS INTEGER))", type);
        }
        if (!(call.constant(1) instanceof Long wanted)) {
            return call.value(null, type);
        }
        int most = ColumnType.MAX_DECIMAL_PRECISION;
        int places = (int) Math.max(-most, Math.min(wanted, most));
        if (type.kind().isInteger() && places >= 0) {
            return call.argument(0);
        }
        ColumnType result = type.kind().isInteger() ? ColumnType.BIGINT : roundedType(type, Math.max(places, 0));
        RexNode value = call.expressions().widen(call.argument(0), CommonTypes.of(type, result));
        return call.as(function + "($1, " + places + ")", result, value);
    }

    /** Groups of three digits get a comma before them, from the right; hence the reversals. */
    private static RexNode format(Call call) {
        if (!(call.constant(1) instanceof Long wanted)) {
            return call.value(null, ColumnType.VARCHAR);
        }
        int places = (int) Math.max(0, Math.min(wanted, MOST_FORMAT_PLACES));
        Expressions expressions = call.expressions();
        RexNode rounded =
                expressions.widen(call.argument(0), ColumnType.decimal(ColumnType.MAX_DECIMAL_PRECISION, places));
        return call.as("""
                regexp_replace(reverse(regexp_replace(reverse(split_part($1, '.', 1)), '(\\d{3})', '\\1,', 'g')), '^(-?),', '\\1') \
                || regexp_extract($1, '\\..*')""", ColumnType.VARCHAR, expressions.casts().toText(rounded));
    }

    /** Rounding up may add a whole digit. */
    private static ColumnType roundedType(ColumnType decimal, int places) {
        int most = ColumnType.MAX_DECIMAL_PRECISION;
        int scale = Math.min(places, most - Types.wholeDigits(decimal));
        return ColumnType.decimal(Math.min(most, Types.wholeDigits(decimal) + 1 + scale), scale);
    }
}
