package io.tagus.be.node.cache;

import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.file.FileIds;
import io.tagus.be.api.repository.RepositoryLocation;

/**
 * A file in a repository.
 *
 * @param tabletId the tablet that it is read for, which its cached bytes count toward
 */
public record RemoteFile(RepositoryLocation repository, long tabletId, DataFile file) {
    /** For a file that is written or read without its tablet being named. */
    public static final long NO_TABLET = 0;

    /** What the cache knows it by. All mounts of a file share its blocks, whichever repository they name. */
    String cacheKey() {
        FileIds.checkWellFormed(file.id());
        return file.id() + "-" + Long.toHexString(file.checksum());
    }

    static String fileIdOf(String cacheKey) {
        return cacheKey.substring(0, Math.max(0, cacheKey.lastIndexOf('-')));
    }
}
