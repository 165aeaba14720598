package io.tagus.fe.catalog.change;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Entity;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.catalog.model.Role;
import io.tagus.fe.catalog.model.User;
import io.tagus.fe.catalog.property.Names;
import io.tagus.fe.catalog.rights.Access;
import io.tagus.fe.catalog.rights.BuiltIn;
import io.tagus.fe.catalog.rights.Delegation;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The changes to roles and their members. Each checks, inside its commit, that its author may make it. */
public final class Roles {
    private Roles() {}

    public static CatalogChange create(Access author, String name, String comment, boolean ifNotExists) {
        return draft -> {
            author.check(Grant.Privilege.GRANT);
            if (find(draft.state(), name).isEmpty()) {
                draft.put(new Role(draft.newId(), Names.check("role", name), comment, List.of()));
            } else if (!ifNotExists) {
                throw ErrorCode.INVALID.error("Role '%s' already exists", name);
            }
        };
    }

    public static CatalogChange drop(Access author, String name, boolean ifExists) {
        return draft -> {
            author.check(Grant.Privilege.GRANT);
            if (ifExists && find(draft.state(), name).isEmpty()) {
                return;
            }
            Role role = changeable(draft.state(), name);
            if (!author.isAdmin()) {
                new Delegation(author).checkMayPass(role.grants());
            }
            for (User user : draft.state().ownedBy(Entity.ROOT, User.class)) {
                List<Long> roleIds = new ArrayList<>(user.roleIds());
                if (roleIds.removeIf(id -> id == role.id())) {
                    draft.put(Users.withRights(user, roleIds, user.grants()));
                }
            }
            draft.remove(role);
        };
    }

    public static CatalogChange assign(Access author, List<String> names, AccountName account) {
        return draft -> {
            List<Role> roles = passable(author, draft.state(), names);
            User user = account.get(draft.state());
            Set<Long> roleIds = new LinkedHashSet<>(user.roleIds());
            for (Role role : roles) {
                if (roleIds.add(role.id()) && role.name().equals(BuiltIn.OPERATOR_ROLE)) {
                    throw ErrorCode.ACCESS_DENIED.error(
                            "Access denied: role '%s' is for root alone. Grant NODE_PRIV and ADMIN_PRIV instead.",
                            role.name());
                }
            }
            draft.put(Users.withRights(user, roleIds, user.grants()));
        };
    }

    public static CatalogChange withdraw(Access author, List<String> names, AccountName account) {
        return draft -> {
            List<Role> roles = passable(author, draft.state(), names);
            User user = account.get(draft.state());
            Set<Long> roleIds = new LinkedHashSet<>(user.roleIds());
            for (Role role : roles) {
                if (!roleIds.remove(role.id())) {
                    throw ErrorCode.INVALID.error("User %s does not have the role '%s'", account, role.name());
                }
                if (BuiltIn.isUser(user.name()) && BuiltIn.isRole(role.name())) {
                    throw ErrorCode.ACCESS_DENIED.error(
                            "Access denied: user %s is built in, and keeps the role '%s'", account, role.name());
                }
            }
            draft.put(Users.withRights(user, roleIds, user.grants()));
        };
    }

    static Role changeable(CatalogState state, String name) {
        if (BuiltIn.isRole(name)) {
            throw ErrorCode.ACCESS_DENIED.error(
                    "Access denied: role '%s' is built in, and cannot be changed or dropped", name);
        }
        return get(state, name);
    }

    private static List<Role> passable(Access author, CatalogState state, List<String> names) {
        author.check(Grant.Privilege.GRANT);
        List<Role> roles =
                names.stream().distinct().map(name -> get(state, name)).toList();
        roles.forEach(role -> new Delegation(author).checkMayPass(role.grants()));
        return roles;
    }

    private static Optional<Role> find(CatalogState state, String name) {
        return state.find(Role.class, new Entity.Name(Role.class, Entity.ROOT, name));
    }

    private static Role get(CatalogState state, String name) {
        return find(state, name)
                .orElseThrow(() -> ErrorCode.INVALID.error("Role '%s' does not exist. SHOW ROLES lists them.", name));
    }
}
