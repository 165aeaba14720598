package io.tagus.fe.catalog.change;

import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.Entity;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.catalog.model.Role;
import io.tagus.fe.catalog.model.User;
import io.tagus.fe.catalog.rights.BuiltIn;
import java.util.List;

/** Gives a new catalog root and admin, with no passwords, and their roles. It leaves any other catalog as it is. */
public record CreateBuiltInAccounts() implements CatalogChange {
    @Override
    public void applyTo(Draft draft) {
        if (draft.state().ownedBy(Entity.ROOT, User.class).isEmpty()) {
            create(draft, BuiltIn.ROOT, BuiltIn.OPERATOR_ROLE, List.of(Grant.Privilege.NODE, Grant.Privilege.ADMIN));
            create(draft, BuiltIn.ADMIN, BuiltIn.ADMIN_ROLE, List.of(Grant.Privilege.ADMIN));
        }
    }

    private static void create(Draft draft, String user, String roleName, List<Grant.Privilege> privileges) {
        List<Grant> grants = privileges.stream()
                .map(privilege -> new Grant(privilege, null, null))
                .toList();
        Role role = new Role(draft.newId(), roleName, "", grants);
        draft.put(role);
        draft.put(new User(draft.newId(), user, BuiltIn.ANY_HOST, null, List.of(role.id()), List.of(), List.of()));
    }
}
