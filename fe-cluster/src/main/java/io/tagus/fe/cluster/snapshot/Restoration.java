package io.tagus.fe.cluster.snapshot;

import io.tagus.fe.catalog.model.Repository;
import io.tagus.fe.catalog.model.View;
import io.tagus.fe.catalog.rights.Access;
import java.util.List;

/**
 * A RESTORE with its names resolved.
 *
 * @param databaseId the destination
 * @param tables with only the chosen partitions
 * @param access the rights of the user who asked
 */
public record Restoration(
        Repository repository,
        Manifest manifest,
        long databaseId,
        List<Target<Manifest.SavedTable>> tables,
        List<Target<View>> views,
        RestoreOptions options,
        Access access) {
    /**
     * Something saved, and its name at the destination.
     *
     * @param renamed whether AS gave the name, which must then be a new one
     */
    public record Target<T>(T saved, String name, boolean renamed) {}
}
