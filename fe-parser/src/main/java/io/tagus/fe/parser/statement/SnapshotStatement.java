package io.tagus.fe.parser.statement;

import io.tagus.fe.parser.node.ObjectName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Repositories, backups and restores. */
public sealed interface SnapshotStatement extends Statement {
    /** @param type the word after WITH, in upper case */
    record CreateRepository(String name, boolean readOnly, String type, String location, Map<String, String> properties)
            implements SnapshotStatement {
        /** The properties hold keys. */
        @Override
        public String toString() {
            return "CreateRepository[" + name + "]";
        }
    }

    record DropRepository(String name) implements SnapshotStatement {}

    record Backup(ObjectName snapshot, String repository, Tables tables, Map<String, String> properties)
            implements SnapshotStatement {}

    record Restore(ObjectName snapshot, String repository, Tables tables, Map<String, String> properties)
            implements SnapshotStatement {}

    record DropSnapshot(String snapshot, String repository) implements SnapshotStatement {}

    /** @param restore false for CANCEL BACKUP */
    record CancelJob(boolean restore, @Nullable String database) implements SnapshotStatement {}

    record BackUpCatalog(String name) implements SnapshotStatement {}

    record RestoreCatalog(String name) implements SnapshotStatement {}

    record DropCatalogBackup(String name) implements SnapshotStatement {}

    /** An ON or EXCLUDE clause. With neither, nothing is excluded. */
    record Tables(boolean exclude, List<Item> items) {}

    /** @param partitions empty for all */
    record Item(
            String table, List<String> partitions, @Nullable String alias) {}
}
