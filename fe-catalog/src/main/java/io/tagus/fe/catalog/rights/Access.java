package io.tagus.fe.catalog.rights;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.catalog.model.Grant.Privilege;
import io.tagus.fe.catalog.model.Role;
import io.tagus.fe.catalog.model.User;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one user may do under one catalog value: its own grants and those of its roles. */
public final class Access {
    private final User user;
    private final List<Grant> grants;

    public Access(CatalogState state, User user) {
        this.user = user;
        this.grants = new ArrayList<>(user.grants());
        user.roleIds().forEach(id -> state.find(Role.class, id).ifPresent(role -> grants.addAll(role.grants())));
    }

    public User user() {
        return user;
    }

    public List<Grant> grants() {
        return List.copyOf(grants);
    }

    public Groups groups() {
        return Groups.of(user);
    }

    public boolean isAdmin() {
        return has(Privilege.ADMIN, null, null);
    }

    /** Whether the privilege covers the whole object; null stands for every database or table. */
    public boolean has(Privilege privilege, @Nullable String database, @Nullable String table) {
        return grants.stream()
                .filter(grant -> covers(grant, database, table))
                .anyMatch(grant -> grant.privilege() == privilege
                        || (grant.privilege() == Privilege.ADMIN && privilege != Privilege.NODE));
    }

    /** Whether the user has any privilege on the database or on something in it. */
    public boolean canSee(String database) {
        return grants.stream()
                .filter(grant -> grant.privilege() != Privilege.NODE)
                .anyMatch(grant -> grant.database() == null || database.equals(grant.database()));
    }

    public boolean canSee(String database, String table) {
        return grants.stream().anyMatch(grant -> grant.privilege() != Privilege.NODE && covers(grant, database, table));
    }

    /** Whether the user may see the frontends, the backends and their figures. */
    public boolean canSeeNodes() {
        return has(Privilege.NODE, null, null) || isAdmin();
    }

    public void checkCanSeeNodes() {
        if (!canSeeNodes()) {
            check(Privilege.ADMIN);
        }
    }

    public void check(Privilege privilege) {
        if (!has(privilege, null, null)) {
            throw ErrorCode.ACCESS_DENIED.error(
                    "Access denied for user %s: this needs %s_PRIV on *.*.*", user.account(), privilege);
        }
    }

    public void check(Privilege privilege, String database) {
        if (!has(privilege, database, null)) {
            throw ErrorCode.DATABASE_ACCESS_DENIED.error(
                    "Access denied for user %s to database '%s': this needs %s_PRIV on it",
                    user.account(), database, privilege);
        }
    }

    public void check(Privilege privilege, String database, String table) {
        if (!has(privilege, database, table)) {
            throw ErrorCode.TABLE_ACCESS_DENIED.error(
                    "Access denied for user %s to '%s.%s': this needs %s_PRIV on it",
                    user.account(), database, table, privilege);
        }
    }

    private static boolean covers(Grant grant, @Nullable String database, @Nullable String table) {
        return (grant.database() == null || grant.database().equals(database))
                && (grant.table() == null || grant.table().equals(table));
    }
}
