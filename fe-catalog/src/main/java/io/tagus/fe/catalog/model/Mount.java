package io.tagus.fe.catalog.model;

import java.util.List;
import java.util.Optional;

/**
 * Says that a table is read in place from a snapshot. The table's tablets name files of the repository, and are on no
 * backend's disk.
 *
 * @param timestamp that of the snapshot, as SHOW SNAPSHOT has it
 * @param sourceTable the table's name in the snapshot
 */
public record Mount(long id, long tableId, long repositoryId, String snapshot, String timestamp, String sourceTable)
        implements Entity {

    public static Name nameKey(long tableId) {
        return new Name(Mount.class, tableId, "");
    }

    @Override
    public List<Long> owners() {
        return List.of(tableId, repositoryId);
    }

    @Override
    public Optional<Name> uniqueName() {
        return Optional.of(nameKey(tableId));
    }
}
