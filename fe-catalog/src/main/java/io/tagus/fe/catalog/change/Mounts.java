package io.tagus.fe.catalog.change;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Mount;
import io.tagus.fe.catalog.model.Table;
import java.util.List;
import java.util.stream.Collectors;

/** The rules of mounted tables: they cannot change, and what they are read from cannot go. */
public final class Mounts {
    private static final int MOST_TABLES_NAMED = 10;

    private Mounts() {}

    /** Refuses an operation on a mounted table. */
    public static void refuse(CatalogState state, Table table, String operation) {
        state.mountOf(table).ifPresent(mount -> {
            throw ErrorCode.INVALID.error(
                    "%s is not allowed on '%s', which is mounted from snapshot '%s' and is read-only. "
                            + "RESTORE the snapshot without storage_type to get a table that can change.",
                    operation, name(state, table), mount.snapshot());
        });
    }

    public static void checkSnapshotUnused(CatalogState state, long repositoryId, String snapshot) {
        List<Mount> mounts = state.ownedBy(repositoryId, Mount.class).stream()
                .filter(mount -> mount.snapshot().equals(snapshot))
                .toList();
        if (!mounts.isEmpty()) {
            throw ErrorCode.INVALID.error(
                    "Snapshot '%s' is in use, backing the mounted tables %s. Drop them first.",
                    snapshot, names(state, mounts));
        }
    }

    public static void checkRepositoryUnused(CatalogState state, long repositoryId, String repository) {
        List<Mount> mounts = state.ownedBy(repositoryId, Mount.class);
        if (!mounts.isEmpty()) {
            throw ErrorCode.INVALID.error(
                    "Repository '%s' is in use, backing the mounted tables %s. Drop them first.",
                    repository, names(state, mounts));
        }
    }

    private static String names(CatalogState state, List<Mount> mounts) {
        String first = mounts.stream()
                .limit(MOST_TABLES_NAMED)
                .map(mount -> "'" + name(state, state.get(Table.class, mount.tableId())) + "'")
                .collect(Collectors.joining(", "));
        int untold = mounts.size() - MOST_TABLES_NAMED;
        return untold > 0 ? first + " and " + untold + " more" : first;
    }

    private static String name(CatalogState state, Table table) {
        return state.databaseOf(table).name() + "." + table.name();
    }
}
