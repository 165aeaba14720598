package io.tagus.fe.catalog.model;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An account: a name, and a LIKE pattern for the hosts that it may connect from.
 *
 * @param password null for none
 * @param groups its {@code resource_tags.location}, the same for all accounts of one name; empty if unset
 */
public record User(
        long id,
        String name,
        String host,
        @Nullable Password password,
        List<Long> roleIds,
        List<Grant> grants,
        List<String> groups)
        implements Entity {

    public static Name nameKey(String name, String host) {
        return new Name(User.class, ROOT, name + '\0' + host);
    }

    @Override
    public Optional<Name> uniqueName() {
        return Optional.of(nameKey(name, host));
    }

    /** As MySQL prints it: {@code 'name'@'host'}. */
    public String account() {
        return "'" + name + "'@'" + host + "'";
    }
}
