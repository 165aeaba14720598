package io.tagus.be.node.write;

import io.tagus.be.api.query.DuckDbSql;
import io.tagus.common.TagusException;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.TypeKind;
import io.tagus.common.type.ValueText;
import io.tagus.common.type.Values;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;

/**
 * {@link Values#convert} as a DuckDB function, for the values that plain SQL cannot be trusted with. It takes a value's
 * text, and yields the text of the converted value or fails the statement.
 */
public final class ConvertFunction {
    private static final String NAME = "tagus_convert";
    private static final String MACRO = "tagus_convert_or_fail";
    /** The first character of the Java function's result says which of the two the rest is. */
    private static final String CONVERTED = "=";

    private static final String REFUSED = "!";

    private ConvertFunction() {}

    public static void register(Connection connection) throws SQLException {
        try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
            builder.withName(NAME)
                    .withParameters(String.class, String.class, String.class)
                    .withReturnType(String.class)
                    .withVolatile()
                    .withVectorizedFunction(ConvertFunction::apply)
                    .register(connection);
        }
        // The driver would put a stack trace into the message of a Java exception, so SQL raises the error.
        try (Statement statement = connection.createStatement()) {
            statement.execute("""
                    CREATE MACRO %s(text, conversion, place) AS list_transform([%s(text, conversion, place)],
                        lambda r: CASE WHEN starts_with(r, '%s') THEN error(r[2:]) ELSE r[2:] END)[1]
                    """.formatted(MACRO, NAME, REFUSED));
        }
    }

    /**
     * A call that yields text, and NULL for NULL.
     *
     * @param text the value as text, which must not lose anything
     * @param place SQL for the start of an error's message
     */
    static String call(String text, TypeKind from, ColumnType to, String place) {
        return call(MACRO, text, from, to, place);
    }

    /** A call that yields the message with which {@link #call} would fail, or NULL. */
    static String fault(String text, TypeKind from, ColumnType to, String place) {
        return "nullif(regexp_extract(%s, '(?s)^%s%s[A-Z_]+:(.*)', 1), '')"
                .formatted(call(NAME, text, from, to, place), REFUSED, DuckDbSql.RAISED);
    }

    private static String call(String function, String text, TypeKind from, ColumnType to, String place) {
        return "%s(%s, '%s %s %s %s', %s)"
                .formatted(function, text, from, to.kind(), to.precision(), to.scale(), place);
    }

    private static void apply(DuckDBDataChunkReader input, DuckDBWritableVector output) {
        if (input.rowCount() == 0) {
            return;
        }
        String[] conversion = input.vector(1).getString(0).split(" ", -1);
        TypeKind from = TypeKind.valueOf(conversion[0]);
        ColumnType to = new ColumnType(
                TypeKind.valueOf(conversion[1]), Integer.parseInt(conversion[2]), Integer.parseInt(conversion[3]));
        for (long row = 0; row < input.rowCount(); row++) {
            if (input.vector(0).isNull(row)) {
                output.setNull(row);
                continue;
            }
            try {
                Object value = parse(input.vector(0).getString(row), from);
                output.setString(row, CONVERTED + ValueText.of(Values.convert(value, to)));
            } catch (TagusException e) {
                String place = input.vector(2).getString(row);
                output.setString(row, REFUSED + DuckDbSql.RAISED + e.code().name() + ":" + place + e.getMessage());
            }
        }
    }

    private static Object parse(String text, TypeKind kind) {
        return switch (kind) {
            case BOOLEAN -> Boolean.valueOf(text);
            case TINYINT, SMALLINT, INT, BIGINT -> Long.valueOf(text);
            case FLOAT -> Float.valueOf(javaSpelling(text));
            case DOUBLE -> Double.valueOf(javaSpelling(text));
            case DECIMAL -> new BigDecimal(text);
            case DATE -> Values.convert(text, ColumnType.DATE);
            case DATETIME -> Values.convert(text, ColumnType.datetime(ColumnType.MAX_DATETIME_SCALE));
            case CHAR, VARCHAR, STRING -> text;
        };
    }

    private static String javaSpelling(String floatingPoint) {
        return floatingPoint.replace("inf", "Infinity").replace("nan", "NaN");
    }
}
