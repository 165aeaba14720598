package io.tagus.fe.catalog.change;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Entity;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.catalog.model.Password;
import io.tagus.fe.catalog.model.User;
import io.tagus.fe.catalog.property.Names;
import io.tagus.fe.catalog.rights.Access;
import io.tagus.fe.catalog.rights.BuiltIn;
import io.tagus.fe.catalog.rights.Delegation;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The changes to accounts. Each checks, inside its commit, that its author may make it. */
public final class Users {
    private Users() {}

    /** A further account of an existing name takes that name's resource groups. */
    public static CatalogChange create(
            Access author, AccountName account, @Nullable Password password, List<String> roles, boolean ifNotExists) {
        return draft -> {
            author.check(Grant.Privilege.GRANT);
            CatalogState state = draft.state();
            if (account.find(state).isPresent()) {
                if (ifNotExists) {
                    return;
                }
                throw ErrorCode.INVALID.error("User %s already exists", account);
            }
            if (BuiltIn.isUser(account.user())) {
                throw ErrorCode.ACCESS_DENIED.error(
                        "Access denied: the name '%s' is built in, and has only the account for any host",
                        account.user());
            }
            List<User> namesakes = named(state, account.user());
            User user = new User(
                    draft.newId(),
                    Names.check("user", account.user()),
                    Names.check("host", account.host()),
                    password,
                    List.of(),
                    List.of(),
                    namesakes.isEmpty() ? List.of() : namesakes.get(0).groups());
            Delegation delegation = new Delegation(author);
            delegation.checkMayControl(new Access(state, user));
            // A narrower host pattern takes logins away from the accounts that are there.
            namesakes.forEach(namesake -> checkMayDisplace(author, state, namesake));
            draft.put(user);
            Roles.assign(author, roles, account).applyTo(draft);
        };
    }

    public static CatalogChange drop(Access author, AccountName account, boolean ifExists) {
        return draft -> {
            author.check(Grant.Privilege.GRANT);
            if (ifExists && account.find(draft.state()).isEmpty()) {
                return;
            }
            User user = account.get(draft.state());
            if (BuiltIn.isUser(user.name())) {
                throw ErrorCode.ACCESS_DENIED.error(
                        "Access denied: user %s is built in, and cannot be dropped", account);
            }
            checkMayDisplace(author, draft.state(), user);
            draft.remove(user);
        };
    }

    /** Anyone may set their own. */
    public static CatalogChange setPassword(
            Access author, AccountName account, @Nullable Password password, boolean ifExists) {
        return draft -> {
            Optional<User> found = account.find(draft.state());
            boolean own = found.isPresent() && found.get().id() == author.user().id();
            if (!own) {
                author.check(Grant.Privilege.GRANT);
            }
            if (ifExists && found.isEmpty()) {
                return;
            }
            User user = account.get(draft.state());
            if (!own) {
                new Delegation(author).checkMayControl(new Access(draft.state(), user));
            }
            draft.put(new User(
                    user.id(), user.name(), user.host(), password, user.roleIds(), user.grants(), user.groups()));
        };
    }

    /** @param groups for every account of the name; empty to unset them */
    public static CatalogChange setGroups(Access author, String name, List<String> groups) {
        return draft -> {
            author.check(Grant.Privilege.ADMIN);
            new Delegation(author).checkNotRoot(name);
            List<String> sorted =
                    groups.stream().map(Names::checkGroup).distinct().sorted().toList();
            List<User> accounts = named(draft.state(), name);
            if (accounts.isEmpty()) {
                throw ErrorCode.INVALID.error("User '%s' does not exist. SHOW ALL GRANTS lists the users.", name);
            }
            for (User user : accounts) {
                draft.put(new User(
                        user.id(), user.name(), user.host(), user.password(), user.roleIds(), user.grants(), sorted));
            }
        };
    }

    static User withRights(User user, Collection<Long> roleIds, Collection<Grant> grants) {
        return new User(
                user.id(),
                user.name(),
                user.host(),
                user.password(),
                List.copyOf(roleIds),
                List.copyOf(grants),
                user.groups());
    }

    private static void checkMayDisplace(Access author, CatalogState state, User user) {
        if (!author.isAdmin()) {
            new Delegation(author).checkMayControl(new Access(state, user));
        }
    }

    private static List<User> named(CatalogState state, String name) {
        return state.ownedBy(Entity.ROOT, User.class).stream()
                .filter(user -> user.name().equals(name))
                .toList();
    }
}
