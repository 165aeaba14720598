package io.tagus.fe.engine.system;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Database;
import io.tagus.fe.catalog.model.Relation;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.rights.Access;
import io.tagus.fe.planner.context.SystemTables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The objects that one user may know of: those on which it has any privilege, and the system tables. */
public final class Visible {
    private final CatalogState state;
    private final Access access;
    private final SystemTables systemTables;

    public Visible(CatalogState state, Access access, SystemTables systemTables) {
        this.state = state;
        this.access = access;
        this.systemTables = systemTables;
    }

    public static boolean isSystemSchema(String database) {
        return database.equalsIgnoreCase(SystemTables.SCHEMA);
    }

    /** By name. */
    public List<String> databases() {
        List<String> names = new ArrayList<>(List.of(SystemTables.SCHEMA));
        state.databases().stream().map(Database::name).filter(access::canSee).forEach(names::add);
        Collections.sort(names);
        return names;
    }

    /** Rights come first, so that the error does not tell a stranger whether the database exists. */
    public Database database(String name) {
        if (!access.canSee(name)) {
            throw ErrorCode.DATABASE_ACCESS_DENIED.error(
                    "Access denied for user %s to database '%s': this needs a privilege on it or on one of its tables",
                    access.user().account(), name);
        }
        return state.database(name);
    }

    /** The tables and views of every database. */
    public List<Described> tables() {
        return databases().stream().flatMap(name -> tables(name).stream()).toList();
    }

    /** A database's tables and views, by name. Streams are left out, since tools would take them for tables. */
    public List<Described> tables(String database) {
        if (isSystemSchema(database)) {
            return systemTables.tables().entrySet().stream()
                    .map(table -> Described.of(table.getKey(), table.getValue()))
                    .toList();
        }
        return state.ownedBy(database(database).id(), Relation.class).stream()
                .filter(relation -> !(relation instanceof Stream) && access.canSee(database, relation.name()))
                .sorted(Comparator.comparing(Relation::name))
                .map(relation -> Described.of(state, relation))
                .toList();
    }

    public Described describe(String database, String name) {
        if (isSystemSchema(database)) {
            return systemTables
                    .table(name)
                    .map(table -> Described.of(name, table))
                    .orElseThrow(() -> ErrorCode.NO_SUCH_TABLE.error("Table '%s.%s' does not exist", database, name));
        }
        check(database, name);
        return Described.of(state, state.relation(database, name));
    }

    /** A table that holds data. */
    public Table table(String database, String name) {
        if (isSystemSchema(database)) {
            throw ErrorCode.INVALID.error("The tables of %s have no partitions or tablets", SystemTables.SCHEMA);
        }
        check(database, name);
        return state.table(database, name);
    }

    private void check(String database, String name) {
        if (!access.canSee(database, name)) {
            throw ErrorCode.TABLE_ACCESS_DENIED.error(
                    "Access denied for user %s to '%s.%s': this needs a privilege on it",
                    access.user().account(), database, name);
        }
    }
}
