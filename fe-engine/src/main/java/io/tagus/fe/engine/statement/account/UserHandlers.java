package io.tagus.fe.engine.statement.account;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.change.AccountName;
import io.tagus.fe.catalog.change.Users;
import io.tagus.fe.catalog.model.Password;
import io.tagus.fe.catalog.model.User;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.parser.statement.Account;
import io.tagus.fe.parser.statement.AccountStatement;
import io.tagus.fe.parser.statement.Secret;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The statements about users. Who may change whom depends on both users' rights, so the changes check it themselves. */
public record UserHandlers(Sequencer sequencer) {
    private static final String LOCATION = "resource_tags.location";
    /** The hosts that an IPv4 or IPv6 address can match. */
    private static final Pattern REACHABLE_HOST =
            Pattern.compile("localhost|[\\d.%_]+|(?=.*[:%])[\\da-f:.%_]+", Pattern.CASE_INSENSITIVE);

    public Result create(AccountStatement.CreateUser statement, Execution execution) {
        Result created = commit(Users.create(
                execution.access(),
                name(statement.account()),
                hash(statement.password()),
                statement.roles(),
                statement.ifNotExists()));
        String host = statement.account().host();
        if (!REACHABLE_HOST.matcher(host).matches()) {
            execution.warn("No client matches the host '" + host + "': names and netmasks are not resolved. "
                    + "Give an IP address, a pattern such as '192.0.2.%', or 'localhost'.");
        }
        return created;
    }

    public Result alter(AccountStatement.AlterUser statement, Execution execution) {
        return commit(Users.setPassword(
                execution.access(), name(statement.account()), hash(statement.password()), statement.ifExists()));
    }

    public Result drop(AccountStatement.DropUser statement, Execution execution) {
        return commit(Users.drop(execution.access(), name(statement.account()), statement.ifExists()));
    }

    public Result setPassword(AccountStatement.SetPassword statement, Execution execution) {
        User self = execution.access().user();
        Account account = Objects.requireNonNullElse(statement.account(), new Account(self.name(), self.host()));
        return commit(Users.setPassword(execution.access(), name(account), hash(statement.password()), false));
    }

    public Result setProperty(AccountStatement.SetProperty statement, Execution execution) {
        List<String> groups = List.of();
        for (Map.Entry<String, String> property : statement.properties().entrySet()) {
            if (!property.getKey().equalsIgnoreCase(LOCATION)) {
                throw ErrorCode.UNSUPPORTED.error(
                        "The user property '%s' is not supported. The only one is '%s', and a query never leaves "
                                + "the groups that it lists.",
                        property.getKey(), LOCATION);
            }
            groups = groups(property.getValue());
        }
        String user = Objects.requireNonNullElse(
                statement.user(), execution.access().user().name());
        return commit(Users.setGroups(execution.access(), user, groups));
    }

    static AccountName name(Account account) {
        return new AccountName(account.name(), account.host());
    }

    private static List<String> groups(String list) {
        return list.isBlank()
                ? List.of()
                : Arrays.stream(list.split(",", -1)).map(String::strip).toList();
    }

    private static @Nullable Password hash(@Nullable Secret secret) {
        return secret == null || secret.text().isEmpty() ? null : Password.of(secret.text());
    }

    private Result commit(CatalogChange change) {
        sequencer.commit(change);
        return Result.ok();
    }
}
