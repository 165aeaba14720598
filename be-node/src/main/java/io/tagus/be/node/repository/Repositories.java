package io.tagus.be.node.repository;

import io.tagus.be.api.repository.RepositoryLocation;
import io.tagus.common.ErrorCode;
import java.util.random.RandomGenerator;

/** Finds the repository at a location. It is cheap enough to ask for each read. */
public final class Repositories implements AutoCloseable {
    private final RandomGenerator random;

    /** @param random must be safe for several threads */
    public Repositories(RandomGenerator random) {
        this.random = random;
    }

    public Repository at(RepositoryLocation location) {
        if (location instanceof RepositoryLocation.Local local) {
            return new LocalRepository(local, random);
        }
        throw ErrorCode.UNSUPPORTED.error("Repository '%s' is not a folder", location.name());
    }

    @Override
    public void close() {}
}
