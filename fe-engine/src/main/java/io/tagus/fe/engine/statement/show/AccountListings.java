package io.tagus.fe.engine.statement.show;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Entity;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.catalog.model.Grant.Privilege;
import io.tagus.fe.catalog.model.Role;
import io.tagus.fe.catalog.model.User;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.system.Described;
import io.tagus.fe.engine.system.PrivilegeTables;
import io.tagus.fe.parser.statement.Account;
import io.tagus.fe.parser.statement.Show;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The SHOW statements about users and roles. Looking at anyone but oneself needs GRANT_PRIV on everything. */
public final class AccountListings {
    private AccountListings() {}

    public static void register(Listings listings) {
        listings.register(Show.Kind.GRANTS, AccountListings::grants);
        listings.register(Show.Kind.ROLES, (show, execution) -> roles(execution));
        listings.register(Show.Kind.PROPERTY, AccountListings::property);
        listings.register(Show.Kind.PRIVILEGES, (show, execution) -> privileges());
    }

    private static Report grants(Show show, Execution execution) {
        CatalogState state = execution.state();
        Report report = Report.of("UserIdentity", "Password", "Roles", "GlobalPrivs", "DatabasePrivs", "TablePrivs");
        for (User user : grantees(show, execution)) {
            List<Grant> grants = PrivilegeTables.grantsOf(state, user);
            String roles = PrivilegeTables.rolesOf(state, user).stream()
                    .map(Role::name)
                    .collect(Collectors.joining(","));
            report.add(
                    user.account(),
                    user.password() == null ? "No" : "Yes",
                    roles,
                    global(grants),
                    onDatabases(grants),
                    onTables(grants));
        }
        return report;
    }

    private static List<User> grantees(Show show, Execution execution) {
        User self = execution.access().user();
        Account account = show.account();
        if (account == null
                ? !show.full()
                : account.name().equals(self.name()) && account.host().equals(self.host())) {
            return List.of(self);
        }
        execution.access().check(Privilege.GRANT);
        if (account == null) {
            return users(execution.state());
        }
        return List.of(execution
                .state()
                .find(User.class, User.nameKey(account.name(), account.host()))
                .orElseThrow(() -> noSuchUser(account.toString())));
    }

    private static Report roles(Execution execution) {
        execution.access().check(Privilege.GRANT);
        List<User> users = users(execution.state());
        Report report = Report.of("Name", "Comment", "Users", "GlobalPrivs", "DatabasePrivs", "TablePrivs");
        for (Role role : execution.state().ownedBy(Entity.ROOT, Role.class)) {
            String members = users.stream()
                    .filter(user -> user.roleIds().contains(role.id()))
                    .map(User::account)
                    .collect(Collectors.joining(", "));
            report.add(
                    role.name(),
                    role.comment(),
                    members,
                    global(role.grants()),
                    onDatabases(role.grants()),
                    onTables(role.grants()));
        }
        return report;
    }

    private static Report property(Show show, Execution execution) {
        User user = execution.access().user();
        String name = show.name();
        if (name != null && !name.equals(user.name())) {
            execution.access().check(Privilege.GRANT);
            user = users(execution.state()).stream()
                    .filter(candidate -> candidate.name().equals(name))
                    .findFirst()
                    .orElseThrow(() -> noSuchUser("'" + name + "'"));
        }
        String tags = user.groups().stream().map(BackendListing::tag).collect(Collectors.joining(", "));
        return Report.of("Key", "Value").add("resource_tags", tags);
    }

    private static Report privileges() {
        Report report = Report.of("Privilege", "Context", "Comment");
        for (Privilege privilege : Privilege.values()) {
            boolean globalOnly = privilege == Privilege.NODE || privilege == Privilege.ADMIN;
            report.add(name(privilege), globalOnly ? "GLOBAL" : "GLOBAL,DATABASE,TABLE", purpose(privilege));
        }
        return report;
    }

    private static String purpose(Privilege privilege) {
        return switch (privilege) {
            case NODE -> "Add, change and drop backends";
            case ADMIN -> "Everything but Node_priv";
            case GRANT -> "Manage users, roles and grants";
            case SELECT -> "Read rows";
            case LOAD -> "Insert, update, delete and load rows";
            case ALTER -> "Alter databases, tables and views";
            case CREATE -> "Create databases, tables, views and streams";
            case DROP -> "Drop databases, tables, views and streams";
            case USAGE -> "See that an object exists";
            case SHOW_VIEW -> "Read a view's definition";
        };
    }

    private static List<User> users(CatalogState state) {
        return state.ownedBy(Entity.ROOT, User.class);
    }

    private static @Nullable String global(List<Grant> grants) {
        List<Grant> global =
                grants.stream().filter(grant -> grant.database() == null).toList();
        return global.isEmpty() ? null : names(global);
    }

    private static @Nullable String onDatabases(List<Grant> grants) {
        return byObject(grants.stream()
                .filter(grant -> grant.database() != null && grant.table() == null)
                .toList());
    }

    private static @Nullable String onTables(List<Grant> grants) {
        return byObject(grants.stream().filter(grant -> grant.table() != null).toList());
    }

    /** Such as {@code internal.a: Select_priv,Load_priv; internal.b: Select_priv}. */
    private static @Nullable String byObject(List<Grant> grants) {
        Map<String, List<Grant>> objects = new TreeMap<>();
        for (Grant grant : grants) {
            String object =
                    Described.CATALOG + "." + grant.database() + (grant.table() == null ? "" : "." + grant.table());
            objects.computeIfAbsent(object, key -> new ArrayList<>()).add(grant);
        }
        return objects.isEmpty()
                ? null
                : objects.entrySet().stream()
                        .map(object -> object.getKey() + ": " + names(object.getValue()))
                        .collect(Collectors.joining("; "));
    }

    private static String names(List<Grant> grants) {
        return grants.stream()
                .map(Grant::privilege)
                .sorted()
                .map(AccountListings::name)
                .collect(Collectors.joining(","));
    }

    private static String name(Privilege privilege) {
        return privilege.name().charAt(0) + privilege.name().substring(1).toLowerCase(Locale.ROOT) + "_priv";
    }

    private static TagusException noSuchUser(String user) {
        return ErrorCode.INVALID.error("User %s does not exist. SHOW ALL GRANTS lists the users.", user);
    }
}
