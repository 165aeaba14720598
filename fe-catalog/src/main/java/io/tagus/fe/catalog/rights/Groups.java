package io.tagus.fe.catalog.rights;

import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.User;
import java.util.List;

/**
 * The resource groups that a user may use.
 *
 * @param names empty for all groups
 */
public record Groups(List<String> names) {
    public static final Groups ALL = new Groups(List.of());

    /** With no list set, root and admin have all groups, and anyone else has {@code default}. */
    public static Groups of(User user) {
        if (!user.groups().isEmpty()) {
            return new Groups(user.groups());
        }
        return BuiltIn.isUser(user.name()) ? ALL : new Groups(List.of(Node.DEFAULT_GROUP));
    }

    public boolean contains(String group) {
        return names.isEmpty() || names.contains(group);
    }

    @Override
    public String toString() {
        return names.isEmpty() ? "all groups" : String.join(", ", names);
    }
}
