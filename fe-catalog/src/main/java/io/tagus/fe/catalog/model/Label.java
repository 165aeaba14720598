package io.tagus.fe.catalog.model;

import java.util.List;
import java.util.Optional;

/** The label that a user gave a committed write, which no other write in the database may use while it is kept. */
public record Label(long id, long databaseId, String name, long tso) implements Entity {
    public static Name nameKey(long databaseId, String name) {
        return new Name(Label.class, databaseId, name);
    }

    @Override
    public List<Long> owners() {
        return List.of(databaseId);
    }

    @Override
    public Optional<Name> uniqueName() {
        return Optional.of(nameKey(databaseId, name));
    }
}
