package io.tagus.fe.engine.system;

import static io.tagus.fe.engine.system.Described.CATALOG;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Entity;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.catalog.model.Grant.Privilege;
import io.tagus.fe.catalog.model.Role;
import io.tagus.fe.catalog.model.User;
import io.tagus.fe.catalog.rights.Access;
import io.tagus.fe.planner.context.SystemTable.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The system tables about grants. A user sees its own, or everyone's if it has GRANT_PRIV on everything. */
public final class PrivilegeTables {
    private PrivilegeTables() {}

    /** A user's grants, those that come through its roles included. */
    public static List<Grant> grantsOf(CatalogState state, User user) {
        return new Access(state, user).grants().stream().distinct().toList();
    }

    public static List<Role> rolesOf(CatalogState state, User user) {
        return user.roleIds().stream()
                .flatMap(id -> state.find(Role.class, id).stream())
                .toList();
    }

    /** What the user may do with a table's columns, in MySQL's words. */
    public static String onColumnsOf(Described table, Access access) {
        List<String> rights = new ArrayList<>();
        if (table.relation() == null || access.has(Privilege.SELECT, table.database(), table.name())) {
            rights.add("select");
        }
        if (table.table().isPresent() && access.has(Privilege.LOAD, table.database(), table.name())) {
            rights.add("insert,update");
        }
        return String.join(",", rights);
    }

    static void register(TableDeclarations tables) {
        tables.add("user_privileges", "GRANTEE TABLE_CATALOG PRIVILEGE_TYPE IS_GRANTABLE", (reader, rows) -> {
            for (Held held : held(reader, grant -> grant.database() == null)) {
                rows.add(held.account(), CATALOG, held.grant().privilege(), held.grantable());
            }
        });
        tables.add(
                "schema_privileges",
                "GRANTEE TABLE_CATALOG TABLE_SCHEMA PRIVILEGE_TYPE IS_GRANTABLE",
                (reader, rows) -> {
                    for (Held held : held(reader, grant -> grant.database() != null && grant.table() == null)) {
                        rows.add(
                                held.account(),
                                CATALOG,
                                held.grant().database(),
                                held.grant().privilege(),
                                held.grantable());
                    }
                });
        tables.add(
                "table_privileges",
                "GRANTEE TABLE_CATALOG TABLE_SCHEMA TABLE_NAME PRIVILEGE_TYPE IS_GRANTABLE",
                (reader, rows) -> {
                    for (Held held : held(reader, grant -> grant.table() != null)) {
                        Grant grant = held.grant();
                        rows.add(
                                held.account(),
                                CATALOG,
                                grant.database(),
                                grant.table(),
                                grant.privilege(),
                                held.grantable());
                    }
                });
    }

    private record Held(String account, Grant grant, String grantable) {}

    private static List<Held> held(Reader reader, Predicate<Grant> level) {
        CatalogState state = reader.state();
        List<User> users = reader.access().has(Privilege.GRANT, null, null)
                ? state.ownedBy(Entity.ROOT, User.class)
                : List.of(reader.access().user());
        List<Held> held = new ArrayList<>();
        for (User user : users) {
            Access access = new Access(state, user);
            grantsOf(state, user).stream().filter(level).forEach(grant -> {
                boolean grantable = access.has(Privilege.GRANT, grant.database(), grant.table());
                held.add(new Held(user.account(), grant, grantable ? "YES" : "NO"));
            });
        }
        return held;
    }
}
