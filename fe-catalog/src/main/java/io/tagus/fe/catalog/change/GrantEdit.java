package io.tagus.fe.catalog.change;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.catalog.model.Role;
import io.tagus.fe.catalog.model.User;
import io.tagus.fe.catalog.rights.Access;
import io.tagus.fe.catalog.rights.BuiltIn;
import io.tagus.fe.catalog.rights.Delegation;
import io.tagus.fe.catalog.rights.Grants;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Privileges on one object that an author gives or takes back. */
public record GrantEdit(Access author, List<Grant> grants, boolean revoke) {
    public CatalogChange onUser(AccountName account) {
        return draft -> {
            new Delegation(author).checkMayPass(grants);
            User user = account.get(draft.state());
            if (revoke && user.name().equals(BuiltIn.ROOT)) {
                throw ErrorCode.ACCESS_DENIED.error(
                        "Access denied: user %s is built in, and keeps every privilege", account);
            }
            draft.put(Users.withRights(user, user.roleIds(), edit(user.grants(), "user " + account)));
        };
    }

    public CatalogChange onRole(String name) {
        return draft -> {
            new Delegation(author).checkMayPass(grants);
            Role role = Roles.changeable(draft.state(), name);
            draft.put(new Role(role.id(), role.name(), role.comment(), edit(role.grants(), "role '" + name + "'")));
        };
    }

    /** A revoke that takes nothing fails, so that nobody believes it carved an exception out of a wider grant. */
    private List<Grant> edit(List<Grant> held, String holder) {
        Set<Grant> next = new LinkedHashSet<>(held);
        if (!revoke) {
            next.addAll(grants);
        } else if (!next.removeAll(grants)) {
            throw ErrorCode.INVALID.error(
                    "There is no such grant defined for %s: %s. A privilege is revoked as it was granted; "
                            + "SHOW GRANTS and SHOW ROLES list them.",
                    holder, grants.stream().map(Grants::print).collect(Collectors.joining(", ")));
        }
        return List.copyOf(next);
    }
}
