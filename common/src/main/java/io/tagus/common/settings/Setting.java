package io.tagus.common.settings;

import io.tagus.common.ErrorCode;
import java.util.Locale;
import java.util.function.Function;

/**
 * One typed server setting. The module that reads a setting declares it.
 *
 * @param mutable whether ADMIN SET FRONTEND CONFIG may change it while the server runs
 * @param experimental whether it also answers to, and is listed under, the prefix {@code experimental_}
 */
public record Setting<T>(
        String name,
        Class<T> type,
        T defaultValue,
        Function<String, T> parser,
        boolean mutable,
        boolean experimental,
        String description) {

    public static Setting<Boolean> flag(String name, boolean defaultValue, String description) {
        return new Setting<>(name, Boolean.class, defaultValue, t -> parseFlag(name, t), false, false, description);
    }

    public static Setting<Long> number(String name, long defaultValue, long least, long most, String description) {
        return new Setting<>(
                name, Long.class, defaultValue, t -> parseNumber(name, t, least, most), false, false, description);
    }

    public static Setting<String> text(String name, String defaultValue, String description) {
        return new Setting<>(name, String.class, defaultValue, t -> t, false, false, description);
    }

    public Setting<T> asMutable() {
        return new Setting<>(name, type, defaultValue, parser, true, experimental, description);
    }

    public Setting<T> asExperimental() {
        return new Setting<>(name, type, defaultValue, parser, mutable, true, description);
    }

    /** The name that SHOW FRONTEND CONFIG lists. */
    public String listedName() {
        return experimental ? "experimental_" + name : name;
    }

    private static boolean parseFlag(String name, String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw ErrorCode.INVALID.error("Setting '%s' must be true or false, not '%s'", name, text);
        };
    }

    private static long parseNumber(String name, String text, long least, long most) {
        String rule = "Setting '%s' must be a whole number from %s to %s, not '%s'";
        long value;
        try {
            value = Long.parseLong(text.strip());
        } catch (NumberFormatException e) {
            throw ErrorCode.INVALID.causedBy(e, rule, name, least, most, text);
        }
        if (value < least || value > most) {
            throw ErrorCode.INVALID.error(rule, name, least, most, text);
        }
        return value;
    }
}
