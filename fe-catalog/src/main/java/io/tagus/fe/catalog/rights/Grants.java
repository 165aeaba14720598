package io.tagus.fe.catalog.rights;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Grant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads and prints grants. */
public final class Grants {
    private static final List<Grant.Privilege> ALL = List.of(
            Grant.Privilege.SELECT,
            Grant.Privilege.LOAD,
            Grant.Privilege.ALTER,
            Grant.Privilege.CREATE,
            Grant.Privilege.DROP);
    private static final String SUFFIX = "_PRIV";

    private Grants() {}

    /** @param words in upper case: {@code SELECT_PRIV}, {@code SELECT} or {@code ALL} */
    public static List<Grant> parse(List<String> words, @Nullable String database, @Nullable String table) {
        List<Grant> grants = words.stream()
                .flatMap(word -> privileges(word).stream())
                .distinct()
                .map(privilege -> new Grant(privilege, database, table))
                .toList();
        for (Grant grant : grants) {
            if (database != null
                    && (grant.privilege() == Grant.Privilege.NODE || grant.privilege() == Grant.Privilege.ADMIN)) {
                throw ErrorCode.INVALID.error("%s_PRIV can only be granted or revoked on *.*.*", grant.privilege());
            }
        }
        return grants;
    }

    /** Such as {@code SELECT_PRIV on sales.*}. */
    public static String print(Grant grant) {
        String object = grant.database() == null
                ? "*.*.*"
                : grant.database() + "." + Objects.requireNonNullElse(grant.table(), "*");
        return grant.privilege() + SUFFIX + " on " + object;
    }

    private static List<Grant.Privilege> privileges(String word) {
        if (word.equals("ALL")) {
            return ALL;
        }
        for (Grant.Privilege privilege : Grant.Privilege.values()) {
            if (word.equals(privilege.name()) || word.equals(privilege + SUFFIX)) {
                return List.of(privilege);
            }
        }
        throw ErrorCode.INVALID.error(
                "Unknown privilege %s. Use ALL, or any of %s.",
                word,
                Arrays.stream(Grant.Privilege.values())
                        .map(privilege -> privilege + SUFFIX)
                        .collect(Collectors.joining(", ")));
    }
}
