package io.tagus.fe.engine.session;

import io.tagus.common.ErrorCode;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;

/** The values of {@code sql_mode}. The server has one behaviour, so it takes only the modes that agree with it. */
final class SqlModes {
    static final String DEFAULT = "ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES";

    private static final Set<String> ACCEPTED = Set.of(
            "ERROR_FOR_DIVISION_BY_ZERO",
            "IGNORE_SPACE",
            "NO_AUTO_CREATE_USER",
            "NO_AUTO_VALUE_ON_ZERO",
            "NO_DIR_IN_CREATE",
            "NO_ENGINE_SUBSTITUTION",
            "NO_UNSIGNED_SUBTRACTION",
            "NO_ZERO_DATE",
            "NO_ZERO_IN_DATE",
            "ONLY_FULL_GROUP_BY",
            "STRICT_ALL_TABLES",
            "STRICT_TRANS_TABLES",
            "TRADITIONAL");
    private static final Set<String> REFUSED = Set.of(
            "ALLOW_INVALID_DATES",
            "ANSI",
            "ANSI_QUOTES",
            "HIGH_NOT_PRECEDENCE",
            "NO_BACKSLASH_ESCAPES",
            "PAD_CHAR_TO_FULL_LENGTH",
            "PIPES_AS_CONCAT",
            "REAL_AS_FLOAT",
            "TIME_TRUNCATE_FRACTIONAL");

    private SqlModes() {}

    static String normalize(String text) {
        Set<String> modes = new LinkedHashSet<>();
        for (String item : text.split(",", -1)) {
            String mode = item.strip().toUpperCase(Locale.ROOT);
            if (REFUSED.contains(mode)) {
                throw ErrorCode.UNSUPPORTED.error("sql_mode %s is not supported. Leave it out.", mode);
            }
            if (ACCEPTED.contains(mode)) {
                modes.add(mode);
            } else if (!mode.isEmpty() && !mode.equals("0")) {
                throw SystemVariable.badValue("sql_mode", item, "there is no such mode");
            }
        }
        return String.join(",", modes);
    }
}
