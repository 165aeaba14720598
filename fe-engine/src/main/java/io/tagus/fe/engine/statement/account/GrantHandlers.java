package io.tagus.fe.engine.statement.account;

import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.change.GrantEdit;
import io.tagus.fe.catalog.change.Roles;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.catalog.rights.Grants;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.parser.statement.Account;
import io.tagus.fe.parser.statement.AccountStatement;
import java.util.List;
import java.util.Objects;

/** The statements about roles and privileges. The changes check their author's rights against what they pass on. */
public record GrantHandlers(Sequencer sequencer) {
    public Result createRole(AccountStatement.CreateRole statement, Execution execution) {
        return commit(Roles.create(execution.access(), statement.name(), statement.comment(), statement.ifNotExists()));
    }

    public Result dropRole(AccountStatement.DropRole statement, Execution execution) {
        return commit(Roles.drop(execution.access(), statement.name(), statement.ifExists()));
    }

    public Result grantRoles(AccountStatement.GrantRoles statement, Execution execution) {
        return commit(Roles.assign(execution.access(), statement.roles(), UserHandlers.name(statement.account())));
    }

    public Result revokeRoles(AccountStatement.RevokeRoles statement, Execution execution) {
        return commit(Roles.withdraw(execution.access(), statement.roles(), UserHandlers.name(statement.account())));
    }

    public Result grant(AccountStatement.GrantPrivileges statement, Execution execution) {
        List<Grant> grants = grants(statement.privileges(), statement.on());
        return commit(new GrantEdit(execution.access(), grants, false), statement.grantee());
    }

    public Result revoke(AccountStatement.RevokePrivileges statement, Execution execution) {
        List<Grant> grants = grants(statement.privileges(), statement.on());
        return commit(new GrantEdit(execution.access(), grants, true), statement.grantee());
    }

    private static List<Grant> grants(List<String> privileges, AccountStatement.Target on) {
        return Grants.parse(privileges, on.database(), on.table());
    }

    private Result commit(GrantEdit edit, AccountStatement.Grantee grantee) {
        Account account = grantee.account();
        return commit(
                account != null
                        ? edit.onUser(UserHandlers.name(account))
                        : edit.onRole(Objects.requireNonNull(grantee.role())));
    }

    private Result commit(CatalogChange change) {
        sequencer.commit(change);
        return Result.ok();
    }
}
