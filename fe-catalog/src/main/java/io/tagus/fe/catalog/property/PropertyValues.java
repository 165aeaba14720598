package io.tagus.fe.catalog.property;

import io.tagus.common.ErrorCode;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;

/** Reads the text of a property. */
public final class PropertyValues {
    private PropertyValues() {}

    public static boolean flag(String key, String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw ErrorCode.INVALID.error("Property %s must be true or false, not '%s'", key, text);
        };
    }

    public static long number(String key, String text) {
        try {
            return Long.parseLong(text.strip());
        } catch (NumberFormatException e) {
            throw ErrorCode.INVALID.causedBy(
                    e, "Invalid %s value '%s': it must be a whole number that fits in 64 bits", key, text);
        }
    }

    /** @param hint what is accepted instead */
    public static void refuseUnknown(Collection<String> keys, String hint) {
        if (!keys.isEmpty()) {
            throw ErrorCode.INVALID.error("Unknown properties: %s. %s", new TreeSet<>(keys), hint);
        }
    }

    /** Removes a property, and gives its value: false if it is not there. */
    public static boolean takeFlag(Map<String, String> properties, String key) {
        String text = properties.remove(key);
        return text != null && flag(key, text);
    }
}
