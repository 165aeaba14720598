package io.tagus.fe.parser.node;

import org.jspecify.annotations.Nullable;

/**
 * The name of a table, view or stream, as written.
 *
 * @param database null for the session's
 */
public record ObjectName(@Nullable String database, String name) {
    @Override
    public String toString() {
        return database == null ? name : database + "." + name;
    }
}
