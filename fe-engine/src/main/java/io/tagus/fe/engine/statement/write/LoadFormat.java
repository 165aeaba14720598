package io.tagus.fe.engine.statement.write;

import io.tagus.be.api.query.TextFormat;
import io.tagus.common.ErrorCode;
import io.tagus.fe.parser.statement.WriteStatement;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads the clauses and properties of LOAD DATA that say how its file is laid out. */
final class LoadFormat {
    private LoadFormat() {}

    static TextFormat of(WriteStatement.LoadData statement) {
        String enclose = statement.enclose();
        String escape = statement.escape();
        for (var property : statement.properties().entrySet()) {
            String value = property.getValue();
            switch (property.getKey().toLowerCase(Locale.ROOT)) {
                case "enclose" -> enclose = value;
                case "escape" -> escape = value;
                case "timeout", "exec_mem_limit" ->
                    require(value.matches("\\d+"), property.getKey(), value, "Give a number.");
                case "strict_mode" ->
                    require(value.equalsIgnoreCase("true"), "strict_mode", value, "A bad value always fails a load.");
                case "max_filter_ratio" ->
                    require(value.matches("0+(\\.0*)?"), "max_filter_ratio", value, "A bad row always fails a load.");
                case "trim_double_quotes" ->
                    require(value.equalsIgnoreCase("false"), "trim_double_quotes", value, "Use ENCLOSED BY '\"'.");
                case "timezone" -> require(false, "timezone", value, "Use SET time_zone before the load.");
                default ->
                    throw ErrorCode.INVALID.error(
                            "Unknown properties for LOAD DATA: '%s'. It takes enclose and escape.", property.getKey());
            }
        }
        return new TextFormat(
                delimiter("COLUMNS", statement.columnSeparator(), "\t"),
                delimiter("LINES", statement.lineDelimiter(), "\n"),
                character("enclose", enclose),
                character("escape", escape),
                statement.skipLines());
    }

    private static void require(boolean supported, String property, String value, String wayOut) {
        if (!supported) {
            throw ErrorCode.UNSUPPORTED.error(
                    "LOAD DATA with \"%s\" = \"%s\" is not supported. %s", property, value, wayOut);
        }
    }

    /** As in Doris, {@code \x01} spells a byte in hex. */
    private static String delimiter(String clause, @Nullable String written, String otherwise) {
        if (written == null) {
            return otherwise;
        }
        if (written.isEmpty()) {
            throw ErrorCode.INVALID.error("%s TERMINATED BY needs at least one character", clause);
        }
        if (!written.matches("\\\\[xX]([0-7][0-9a-fA-F])+")) {
            return written;
        }
        StringBuilder decoded = new StringBuilder();
        for (int i = 2; i < written.length(); i += 2) {
            decoded.append((char) Integer.parseInt(written, i, i + 2, 16));
        }
        return decoded.toString();
    }

    private static @Nullable Character character(String option, @Nullable String written) {
        if (written == null || written.isEmpty()) {
            return null;
        }
        if (written.length() > 1) {
            throw ErrorCode.INVALID.error("LOAD DATA's %s must be one character, not '%s'", option, written);
        }
        return written.charAt(0);
    }
}
