package io.tagus.fe.catalog.property;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import java.util.regex.Pattern;

/** The rules for the names that users choose. */
public final class Names {
    private static final int LONGEST = 256;
    private static final Pattern GROUP = Pattern.compile("[a-zA-Z][a-zA-Z0-9_]{0,32}");

    private Names() {}

    /** @param kind what the name is for, such as "table" */
    public static String check(String kind, String name) {
        if (name.length() > LONGEST) {
            throw ErrorCode.INVALID.error(
                    "Incorrect %s name '%s...': it is longer than %s characters", kind, name.substring(0, 32), LONGEST);
        }
        if (name.isBlank() || name.endsWith(" ") || name.chars().anyMatch(Character::isISOControl)) {
            throw ErrorCode.INVALID.error(
                    "Incorrect %s name '%s': a name cannot be empty, end in a space or hold control characters",
                    kind, name.replaceAll("\\p{Cc}", "?"));
        }
        return name;
    }

    public static String checkGroup(String name) {
        if (!GROUP.matcher(name).matches()) {
            throw ErrorCode.INVALID.error(
                    "Invalid tag value format: '%s'. A resource group's name is a letter, then up to 32 letters, "
                            + "digits or underscores.",
                    name);
        }
        return name;
    }

    public static void checkFree(CatalogState state, String database) {
        if (state.findDatabase(database).isPresent()) {
            throw ErrorCode.DATABASE_EXISTS.error("Can't create database '%s'; database exists", database);
        }
    }

    /** Refuses a name that a table, view or stream of the database already has. */
    public static void checkFree(CatalogState state, String database, String name) {
        if (state.findRelation(database, name).isPresent()) {
            throw ErrorCode.TABLE_EXISTS.error("Table '%s' already exists in database '%s'", name, database);
        }
    }
}
