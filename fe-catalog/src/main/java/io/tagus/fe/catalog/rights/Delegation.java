package io.tagus.fe.catalog.rights;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Grant;
import java.util.List;

/** What one user may do to rights and accounts. No statement may give anyone what its author lacks. */
public record Delegation(Access actor) {
    /** To grant or revoke a privilege takes GRANT_PRIV on the object, and the privilege itself. */
    public void checkMayPass(List<Grant> grants) {
        for (Grant grant : grants) {
            String purpose = "grant or revoke " + Grants.print(grant);
            require(new Grant(Grant.Privilege.GRANT, grant.database(), grant.table()), purpose);
            require(grant, purpose);
        }
    }

    /** Whoever sets an account's password can act as it, and so must already have its privileges and groups. */
    public void checkMayControl(Access target) {
        checkNotRoot(target.user().name());
        String purpose = "manage the account " + target.user().account();
        target.grants().forEach(grant -> require(grant, purpose));
        boolean hasGroups = !target.groups().names().isEmpty()
                && target.groups().names().stream().allMatch(actor.groups()::contains);
        if (!hasGroups && !actor.isAdmin()) {
            throw ErrorCode.ACCESS_DENIED.error(
                    "Access denied for user %s: to %s you need ADMIN_PRIV, or its resource groups (%s)",
                    actor.user().account(), purpose, target.groups());
        }
    }

    /** Only root changes root. */
    public void checkNotRoot(String userName) {
        if (userName.equals(BuiltIn.ROOT) && !actor.user().name().equals(BuiltIn.ROOT)) {
            throw ErrorCode.ACCESS_DENIED.error(
                    "Access denied for user %s: only root can change root",
                    actor.user().account());
        }
    }

    /** Grants go by name, so a rename must not bring a table under a privilege that the user lacked on it. */
    public void checkMayRenameTable(String database, String name, String newName) {
        actor.grants().stream()
                .filter(grant -> database.equals(grant.database()) && newName.equals(grant.table()))
                .forEach(grant -> require(new Grant(grant.privilege(), database, name), "rename it to " + newName));
    }

    public void checkMayRenameDatabase(String name, String newName) {
        actor.grants().stream()
                .filter(grant -> newName.equals(grant.database()))
                .forEach(
                        grant -> require(new Grant(grant.privilege(), name, grant.table()), "rename it to " + newName));
    }

    private void require(Grant grant, String purpose) {
        if (!actor.has(grant.privilege(), grant.database(), grant.table())) {
            throw ErrorCode.ACCESS_DENIED.error(
                    "Access denied for user %s: you need %s to %s",
                    actor.user().account(), Grants.print(grant), purpose);
        }
    }
}
