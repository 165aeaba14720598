package io.tagus.fe.engine.session;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.ValueText;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A variable that {@code @@name} reads: its default, and the values that SET may give it. */
public record SystemVariable(String name, Kind kind, Object defaultValue, Rule rule) {
    private static final Pattern WHOLE_NUMBER = Pattern.compile("-?\\d{1,20}");
    private static final int LONGEST_TEXT = 2048;

    /** Flags and numbers are held as {@link Long}, and text as {@link String}. */
    public enum Kind {
        FLAG,
        NUMBER,
        TEXT
    }

    /** Turns the text of a value into the value held, or refuses it. */
    @FunctionalInterface
    public interface Rule {
        @Nullable
        Object apply(@Nullable String text);
    }

    static SystemVariable flag(String name, boolean defaultValue) {
        return new SystemVariable(name, Kind.FLAG, defaultValue ? 1L : 0L, text -> parseFlag(name, text));
    }

    static SystemVariable number(String name, long defaultValue, long least, long most) {
        return new SystemVariable(name, Kind.NUMBER, defaultValue, text -> parseNumber(name, text, least, most));
    }

    static SystemVariable number(String name, long defaultValue) {
        return number(name, defaultValue, Long.MIN_VALUE, Long.MAX_VALUE);
    }

    static SystemVariable text(String name, String defaultValue, UnaryOperator<String> normalize) {
        return new SystemVariable(name, Kind.TEXT, defaultValue, text -> {
            if (text == null) {
                throw badValue(name, "NULL", "it takes text");
            }
            return normalize.apply(text);
        });
    }

    static SystemVariable text(String name, String defaultValue) {
        return text(name, defaultValue, text -> text);
    }

    /** The first choice is the default. */
    static SystemVariable choice(String name, List<String> choices) {
        return text(
                name,
                choices.get(0),
                text -> choices.stream()
                        .filter(text::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> badValue(name, text, "it takes " + String.join(", ", choices))));
    }

    static TagusException badValue(String name, @Nullable String text, String why) {
        return ErrorCode.BAD_VARIABLE_VALUE.error(
                "Variable '%s' can't be set to the value of '%s': %s", name, text == null ? "NULL" : text, why);
    }

    SystemVariable readOnly() {
        return new SystemVariable(name, kind, defaultValue, text -> {
            throw ErrorCode.BAD_VARIABLE_VALUE.error("Variable '%s' is a read only variable", name);
        });
    }

    /** Takes only its default, because any other value asks for behaviour that the server lacks. */
    SystemVariable fixed(String behaviour) {
        return new SystemVariable(name, kind, defaultValue, text -> {
            if (!defaultValue.equals(rule.apply(text))) {
                throw ErrorCode.UNSUPPORTED.error("%s = %s is not supported: %s", name, text, behaviour);
            }
            return defaultValue;
        });
    }

    /** Also takes NULL. */
    SystemVariable nullable() {
        return new SystemVariable(name, kind, defaultValue, text -> text == null ? null : rule.apply(text));
    }

    ColumnType type() {
        return kind == Kind.TEXT ? ColumnType.VARCHAR : ColumnType.BIGINT;
    }

    @Nullable
    Object check(@Nullable Object value) {
        String text = value == null ? null : ValueText.of(value);
        if (text != null && text.length() > LONGEST_TEXT) {
            throw badValue(name, text.substring(0, 40) + "...", "it takes at most " + LONGEST_TEXT + " characters");
        }
        return rule.apply(text);
    }

    String show(@Nullable Object value) {
        if (value == null) {
            return "";
        }
        return kind == Kind.FLAG ? String.valueOf(value.equals(1L)) : value.toString();
    }

    private static Long parseFlag(String name, @Nullable String text) {
        return switch (String.valueOf(text).toLowerCase(Locale.ROOT)) {
            case "1", "on", "true" -> 1L;
            case "0", "off", "false" -> 0L;
            default -> throw badValue(name, text, "it takes true or false");
        };
    }

    private static Long parseNumber(String name, @Nullable String text, long least, long most) {
        if (text == null || !WHOLE_NUMBER.matcher(text).matches()) {
            throw badValue(name, text, "it takes a whole number");
        }
        // MySQL's "no limit" is the largest unsigned number.
        BigInteger number = new BigInteger(text).min(BigInteger.valueOf(Long.MAX_VALUE));
        if (number.compareTo(BigInteger.valueOf(least)) < 0 || number.longValue() > most) {
            throw badValue(name, text, "it takes a number from " + least + " to " + most);
        }
        return number.longValue();
    }
}
