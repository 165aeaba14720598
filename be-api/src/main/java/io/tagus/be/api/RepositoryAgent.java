package io.tagus.be.api;

import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.repository.RepositoryLocation;
import io.tagus.be.api.repository.StoredObject;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a backend does with a repository for the frontend, which never opens one itself. A repository that is down, or
 * an object that is missing or damaged, is a REPOSITORY error.
 */
public interface RepositoryAgent {
    /** Checks files of this backend, and stores each with its block index. A file that is there has its index. */
    void backUp(RepositoryLocation repository, List<DataFile> files);

    /** Copies files from a repository to this backend, under the same ids, and checks their checksums. */
    void restore(RepositoryLocation repository, List<DataFile> files);

    /** All of a small object, such as a manifest; empty if there is none. */
    Optional<byte[]> findObject(RepositoryLocation repository, String key);

    /** Stores a small object. Returns false, and stores nothing, if the key is taken and is not to be replaced. */
    boolean writeObject(Authority authority, RepositoryLocation repository, String key, byte[] bytes, boolean replace);

    /** The objects in a folder such as {@code data/}, by key. */
    List<StoredObject> listObjects(RepositoryLocation repository, String folder);

    /** Deletes objects, and what interrupted writes left behind. Nothing may be writing to the repository. */
    void deleteObjects(Authority authority, RepositoryLocation repository, List<String> keys);

    /**
     * Frees the cached blocks of tablets that are no longer mounted, unless another tablet has the same file.
     *
     * @param mountedFiles for the id of each file that is still mounted, a tablet that has it
     */
    void uncache(Authority authority, List<Long> tabletIds, Map<String, Long> mountedFiles);
}
