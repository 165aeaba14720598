package io.tagus.fe.catalog.model;

import java.util.List;
import java.util.Optional;

/** What a FROM clause can name. Tables, views and streams share their database's names, which are case-sensitive. */
public sealed interface Relation extends Entity permits Table, View, Stream {
    long databaseId();

    String name();

    String comment();

    @Override
    default List<Long> owners() {
        return List.of(databaseId());
    }

    @Override
    default Optional<Name> uniqueName() {
        return Optional.of(new Name(Relation.class, databaseId(), name()));
    }
}
