package io.tagus.be.node.repository;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tagus.be.api.repository.RepositoryLocation;
import java.util.random.RandomGenerator;

/** Finds the repository at a location. It is cheap enough to ask for each read. */
public final class Repositories {
    private static final int REMEMBERED_CLIENTS = 32;

    private final RandomGenerator random;

    /** Clients share the JDK's connections and own nothing else, so one that is forgotten needs no closing. */
    private final Cache<RepositoryLocation.S3, Repository> buckets =
            Caffeine.newBuilder().maximumSize(REMEMBERED_CLIENTS).build();

    /** @param random must be safe for several threads */
    public Repositories(RandomGenerator random) {
        this.random = random;
    }

    public Repository at(RepositoryLocation location) {
        return location instanceof RepositoryLocation.S3 bucket
                ? buckets.get(bucket, S3Repository::new)
                : new LocalRepository((RepositoryLocation.Local) location, random);
    }
}
