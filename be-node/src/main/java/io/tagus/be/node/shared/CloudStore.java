package io.tagus.be.node.shared;

import io.tagus.be.api.Authority;
import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.file.FileIds;
import io.tagus.be.api.repository.ObjectKeys;
import io.tagus.be.api.repository.RepositoryLocation;
import io.tagus.be.node.cache.BlockCache;
import io.tagus.be.node.cache.BlockIndex;
import io.tagus.be.node.cache.RemoteFile;
import io.tagus.be.node.repository.Repositories;
import io.tagus.be.node.repository.Repository;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/** A backend's way to its cluster's shared storage. It is attached by a heartbeat, and only in cloud mode. */
public final class CloudStore {
    private static final Logger LOG = LogManager.getLogger(CloudStore.class);

    private record Attachment(String clusterId, RepositoryLocation location) {}

    private final Repositories repositories;
    private final BlockCache cache;
    private volatile @Nullable Attachment attachment;

    public CloudStore(Repositories repositories, BlockCache cache) {
        this.repositories = repositories;
        this.cache = cache;
    }

    /** It reaches the storage only when the location is new to it, so a warm cache still serves while that is down. */
    public void attach(String clusterId, RepositoryLocation location) {
        Attachment next = new Attachment(clusterId, location);
        if (!next.equals(attachment)) {
            new StorageClaim(repositories.at(location)).checkOwner(clusterId);
            attachment = next;
        }
    }

    public boolean isAttached() {
        return attachment != null;
    }

    public RepositoryLocation location() {
        return attached().location();
    }

    /** Stores a file with its block index. It is durable when this returns. */
    public void put(DataFile file, Path content) {
        Attachment attached = attached();
        Repository storage = repositories.at(attached.location());
        byte[] index = BlockIndex.build(content, file);
        storage.put(ObjectKeys.blocks(file.id()), index);
        storage.put(ObjectKeys.data(file.id()), content);
        if (attached.location() instanceof RepositoryLocation.Local) {
            // A folder that has been unmounted takes the write too, on this machine's own disk.
            checkStillThere(attached);
        }
        try {
            cache.keep(new RemoteFile(attached.location(), RemoteFile.NO_TABLET, file), content, index);
        } catch (TagusException e) {
            LOG.warn("File {} is stored, but could not be cached: {}", file.id(), e.getMessage());
        }
    }

    public List<String> list() {
        Repository storage = repositories.at(location());
        Set<String> ids = new TreeSet<>(storage.unfinishedFiles());
        for (String folder : List.of(ObjectKeys.DATA, ObjectKeys.BLOCKS)) {
            storage.list(folder).forEach(object -> ids.add(object.key().substring(folder.length())));
        }
        return ids.stream().filter(FileIds::isWellFormed).toList();
    }

    /**
     * The storage has the last word on the order, since this backend may be new, or cut off from the newest leader. One
     * order runs at a time, so an answer says that the earlier ones have ended.
     */
    public synchronized void delete(Authority authority, List<String> fileIds) {
        fileIds.forEach(FileIds::checkWellFormed);
        Repository storage = repositories.at(location());
        new StorageClaim(storage).check(authority);
        storage.delete(fileIds.stream().map(ObjectKeys::data).toList());
        storage.delete(fileIds.stream().map(ObjectKeys::blocks).toList());
        storage.discardUnfinished(Set.copyOf(fileIds));
    }

    /** The fault is this backend's, so the write goes to another. */
    private void checkStillThere(Attachment attached) {
        try {
            new StorageClaim(repositories.at(attached.location())).checkOwner(attached.clusterId());
        } catch (TagusException e) {
            throw ErrorCode.BACKEND_FAILED.causedBy(e, "%s", e.getMessage());
        }
    }

    private Attachment attached() {
        Attachment attached = attachment;
        if (attached == null) {
            throw ErrorCode.BACKEND_FAILED.error("The backend has not been told of a shared storage");
        }
        return attached;
    }
}
