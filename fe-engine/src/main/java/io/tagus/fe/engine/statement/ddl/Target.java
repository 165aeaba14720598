package io.tagus.fe.engine.statement.ddl;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.catalog.model.Relation;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.parser.node.ObjectName;
import io.tagus.fe.planner.context.SystemTables;
import java.util.Optional;

/** The table or view that a statement defines, changes or drops. */
record Target(String database, String name) {
    /** Qualifies a name, and checks the user's privilege on it before anything shows whether it exists. */
    static Target authorize(ObjectName written, Grant.Privilege privilege, Execution execution) {
        String database = writable(execution.database(written.database()));
        execution.access().check(privilege, database, written.name());
        return new Target(database, written.name());
    }

    static String writable(String database) {
        if (database.equalsIgnoreCase(SystemTables.SCHEMA)) {
            throw ErrorCode.DATABASE_ACCESS_DENIED.error(
                    "Access denied to database '%s': it is built in and read-only", SystemTables.SCHEMA);
        }
        return database;
    }

    Optional<Relation> find(CatalogState state) {
        return state.findRelation(database, name);
    }

    @Override
    public String toString() {
        return database + "." + name;
    }
}
