package io.tagus.fe.parser.statement;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Users, roles and rights. */
public sealed interface AccountStatement extends Statement {
    record CreateUser(
            Account account, boolean ifNotExists, @Nullable Secret password, List<String> roles)
            implements AccountStatement {}

    /** {@code ALTER USER ... IDENTIFIED BY}. */
    record AlterUser(Account account, boolean ifExists, Secret password) implements AccountStatement {}

    record DropUser(Account account, boolean ifExists) implements AccountStatement {}

    /** @param account null for the current user */
    record SetPassword(@Nullable Account account, Secret password) implements AccountStatement {}

    /** @param user null for the current user */
    record SetProperty(@Nullable String user, Map<String, String> properties) implements AccountStatement {}

    record CreateRole(String name, boolean ifNotExists, String comment) implements AccountStatement {}

    record DropRole(String name, boolean ifExists) implements AccountStatement {}

    /** @param privileges as written, in upper case: {@code SELECT_PRIV}, {@code SELECT}, {@code ALL} */
    record GrantPrivileges(List<String> privileges, Target on, Grantee grantee) implements AccountStatement {}

    record RevokePrivileges(List<String> privileges, Target on, Grantee grantee) implements AccountStatement {}

    record GrantRoles(List<String> roles, Account account) implements AccountStatement {}

    record RevokeRoles(List<String> roles, Account account) implements AccountStatement {}

    /**
     * What follows ON. A lone name is a database.
     *
     * @param database null for {@code *}
     * @param table null for {@code *}
     */
    record Target(@Nullable String database, @Nullable String table) {}

    /** An account or a role: exactly one is not null. */
    record Grantee(@Nullable Account account, @Nullable String role) {}
}
