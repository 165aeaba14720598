package io.tagus.fe.catalog.model;

import org.jspecify.annotations.Nullable;

/**
 * One privilege, by name: it may be granted before its object exists.
 *
 * @param database null for every database
 * @param table null for every table, view and stream in the database
 */
public record Grant(
        Privilege privilege,
        @Nullable String database,
        @Nullable String table) {
    /** What a user may do. ADMIN implies all but NODE. */
    public enum Privilege {
        NODE,
        ADMIN,
        GRANT,
        SELECT,
        LOAD,
        ALTER,
        CREATE,
        DROP,
        USAGE,
        SHOW_VIEW
    }
}
