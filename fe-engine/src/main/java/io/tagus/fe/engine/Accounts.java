package io.tagus.fe.engine;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Entity;
import io.tagus.fe.catalog.model.User;
import io.tagus.fe.catalog.rights.BuiltIn;
import io.tagus.fe.engine.system.LikePattern;
import java.util.Comparator;
import java.util.Optional;

/** Finds the account that a client gets. */
public final class Accounts {
    private static final String LOCALHOST = "localhost";

    /** An address, then {@code localhost}, then the pattern that spells out the most. */
    private static final Comparator<User> MOST_SPECIFIC = Comparator.<User, Boolean>comparing(
                    user -> user.host().contains("%") || user.host().contains("_"))
            .thenComparing(user -> user.host().equalsIgnoreCase(LOCALHOST))
            .thenComparing(user -> -user.host().replaceAll("[%_]", "").length())
            .thenComparing(User::id);

    private Accounts() {}

    /** Whether root has a password, without which the server does not face a network. */
    public static boolean rootHasPassword(CatalogState state) {
        return state.find(User.class, User.nameKey(BuiltIn.ROOT, BuiltIn.ANY_HOST))
                .map(User::password)
                .isPresent();
    }

    /**
     * Only the best match counts: if its password is wrong, no other account is tried. Without a password, root and
     * admin match no client on another machine.
     */
    static Optional<User> match(CatalogState state, String name, String address) {
        boolean local = address.startsWith("127.") || address.equals("::1");
        return state.ownedBy(Entity.ROOT, User.class).stream()
                .filter(user -> user.name().equals(name))
                .filter(user -> new LikePattern(user.host(), false).matches(address)
                        || (local && user.host().equalsIgnoreCase(LOCALHOST)))
                .min(MOST_SPECIFIC)
                .filter(user -> local || !isUnprotected(user));
    }

    private static boolean isUnprotected(User user) {
        return BuiltIn.isUser(user.name()) && user.password() == null;
    }
}
