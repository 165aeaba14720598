package io.tagus.fe.catalog.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.catalog.model.Password;
import io.tagus.fe.catalog.rights.Access;
import io.tagus.fe.catalog.rights.Grants;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AccountChangesTest {
    private final Draft draft = new Draft(CatalogState.EMPTY, 1, 0);

    @BeforeEach
    void createAccounts() {
        apply(new CreateBuiltInAccounts());
        for (String name : List.of("ana", "rui")) {
            apply(Users.create(as("root"), account(name), null, List.of(), false));
        }
    }

    @Test
    void theBuiltInAccountsAreMadeOnce() {
        CatalogState before = draft.state();

        apply(new CreateBuiltInAccounts());

        assertThat(draft.state()).isSameAs(before);
        assertThat(as("root").has(Grant.Privilege.NODE, null, null)).isTrue();
        assertThat(as("admin").has(Grant.Privilege.NODE, null, null)).isFalse();
        assertThat(as("admin").isAdmin()).isTrue();
    }

    @Test
    void aGranterNeedsGrantPrivAndThePrivilegeOnTheWholeObject() {
        apply(grant("root", "SELECT", "d", null).onUser(account("ana")));
        assertDenied(grant("ana", "SELECT", "d", "t").onUser(account("rui")));

        apply(grant("root", "GRANT", "d", null).onUser(account("ana")));
        apply(grant("ana", "SELECT", "d", "t").onUser(account("rui")));

        assertThat(as("rui").grants()).containsExactly(new Grant(Grant.Privilege.SELECT, "d", "t"));
        assertDenied(grant("ana", "LOAD", "d", "t").onUser(account("ana")));
        assertDenied(grant("ana", "SELECT", null, null).onUser(account("ana")));
        assertDenied(grant("admin", "NODE", null, null).onUser(account("admin")));
    }

    @Test
    void aRoleIsPassedOnOnlyByWhoHasAllOfIt() {
        apply(Roles.create(as("root"), "writers", "", false));
        apply(grant("root", "LOAD", "d", null).onRole("writers"));
        apply(grant("root", "GRANT", null, null).onUser(account("ana")));

        assertDenied(Roles.assign(as("ana"), List.of("writers"), account("ana")));
        assertDenied(Roles.assign(as("ana"), List.of("admin"), account("ana")));
        assertDenied(Roles.drop(as("ana"), "writers", false));
        assertDenied(Users.create(as("ana"), account("eva"), null, List.of("writers"), false));

        apply(grant("root", "LOAD", null, null).onUser(account("ana")));
        apply(Roles.assign(as("ana"), List.of("writers"), account("rui")));
        assertThat(as("rui").has(Grant.Privilege.LOAD, "d", "t")).isTrue();

        apply(Roles.drop(as("ana"), "writers", false));
        assertThat(as("rui").user().roleIds()).isEmpty();
    }

    @Test
    void aPasswordIsSetOnlyByItsOwnerOrByWhoHasAllThatTheAccountHas() {
        apply(password("rui", "rui"));
        assertDenied(password("ana", "rui"));

        apply(grant("root", "GRANT", null, null).onUser(account("ana")));
        apply(password("ana", "rui"));
        assertThat(as("rui").user().password()).isEqualTo(Password.of("set by ana"));

        apply(Users.setGroups(as("root"), "rui", List.of("online")));
        assertDenied(password("ana", "rui"));
        apply(Users.setGroups(as("root"), "rui", List.of()));
        apply(grant("root", "SELECT", "d", "t").onUser(account("rui")));
        assertDenied(password("ana", "rui"));
        assertDenied(password("ana", "admin"));
        assertDenied(Users.drop(as("ana"), account("rui"), false));
    }

    @Test
    void groupsBelongToTheNameAndCannotBeBorrowedThroughASecondAccount() {
        AccountName local = new AccountName("rui", "127.0.0.1");
        apply(Users.setGroups(as("root"), "rui", List.of("b", "a", "b")));
        apply(grant("root", "GRANT", null, null).onUser(account("ana")));

        assertDenied(Users.create(as("ana"), local, null, List.of(), false));
        assertDenied(Users.setGroups(as("ana"), "ana", List.of("a")));

        apply(Users.create(as("root"), local, null, List.of(), false));
        assertThat(local.get(draft.state()).groups()).containsExactly("a", "b");
        apply(Users.setGroups(as("admin"), "rui", List.of("c")));
        assertThat(local.get(draft.state()).groups()).containsExactly("c");
    }

    @Test
    void theBuiltInAccountsAndRolesAreProtected() {
        assertDenied(Users.drop(as("root"), account("root"), true));
        assertDenied(Users.drop(as("root"), account("admin"), false));
        assertDenied(Users.create(as("admin"), new AccountName("root", "127.0.0.1"), null, List.of(), false));
        assertDenied(password("admin", "root"));
        assertDenied(Users.setGroups(as("admin"), "root", List.of("a")));
        assertDenied(Roles.drop(as("root"), "operator", true));
        assertDenied(Roles.assign(as("root"), List.of("operator"), account("ana")));
        assertDenied(Roles.withdraw(as("root"), List.of("operator"), account("root")));
        assertDenied(Roles.withdraw(as("root"), List.of("admin"), account("admin")));
        assertDenied(grant("root", "NODE", null, null).onRole("admin"));
    }

    @Test
    void aRevokeMustMatchAGrant() {
        apply(grant("root", "ALL", "d", null).onUser(account("ana")));

        assertThatThrownBy(() -> apply(revoke("SELECT", "t"))).hasMessageContaining("no such grant");
        apply(revoke("DROP_PRIV", null));

        assertThat(as("ana").grants())
                .map(Grants::print)
                .containsExactly("SELECT_PRIV on d.*", "LOAD_PRIV on d.*", "ALTER_PRIV on d.*", "CREATE_PRIV on d.*");
    }

    private CatalogChange revoke(String privilege, @Nullable String table) {
        return new GrantEdit(as("root"), Grants.parse(List.of(privilege), "d", table), true).onUser(account("ana"));
    }

    private GrantEdit grant(String author, String privilege, @Nullable String database, @Nullable String table) {
        return new GrantEdit(as(author), Grants.parse(List.of(privilege), database, table), false);
    }

    private CatalogChange password(String author, String user) {
        return Users.setPassword(as(author), account(user), Password.of("set by " + author), false);
    }

    private Access as(String user) {
        return new Access(draft.state(), account(user).get(draft.state()));
    }

    private void apply(CatalogChange change) {
        change.applyTo(draft);
    }

    private void assertDenied(CatalogChange change) {
        assertThatThrownBy(() -> change.applyTo(new Draft(draft.state(), 2, 1000)))
                .hasMessageContaining("denied");
    }

    private static AccountName account(String user) {
        return new AccountName(user, "%");
    }
}
