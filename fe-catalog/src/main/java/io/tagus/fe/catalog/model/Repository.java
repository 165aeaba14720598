package io.tagus.fe.catalog.model;

import java.util.Map;
import java.util.Optional;

/**
 * A place for snapshots, as this cluster knows it.
 *
 * @param location as the user wrote it
 * @param properties may hold keys
 * @param identity the random id that is stored in the place itself, and is the same under any name or address
 */
public record Repository(
        long id,
        String name,
        Type type,
        String location,
        Map<String, String> properties,
        boolean readOnly,
        String identity,
        long createdAtMillis)
        implements Entity {
    /** The kinds of storage. */
    public enum Type {
        LOCAL,
        S3
    }

    public static Name nameKey(String name) {
        return new Name(Repository.class, ROOT, name);
    }

    @Override
    public Optional<Name> uniqueName() {
        return Optional.of(nameKey(name));
    }

    @Override
    public String toString() {
        return "Repository[" + name + "]";
    }
}
