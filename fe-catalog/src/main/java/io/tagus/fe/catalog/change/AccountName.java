package io.tagus.fe.catalog.change;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.User;
import java.util.Optional;

/** The name of an account, and the pattern for its hosts. */
public record AccountName(String user, String host) {
    Optional<User> find(CatalogState state) {
        return state.find(User.class, User.nameKey(user, host));
    }

    User get(CatalogState state) {
        return find(state)
                .orElseThrow(() ->
                        ErrorCode.INVALID.error("User %s does not exist. SHOW ALL GRANTS lists the users.", this));
    }

    @Override
    public String toString() {
        return "'" + user + "'@'" + host + "'";
    }
}
