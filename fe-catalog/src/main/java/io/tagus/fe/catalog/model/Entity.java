package io.tagus.fe.catalog.model;

import java.util.List;
import java.util.Optional;

/**
 * One immutable row of the catalog. The store saves a record's components as JSON under the record's simple name, so
 * both are part of the stored format.
 */
public interface Entity {
    /** The owner of entities that belong to no other. */
    long ROOT = 0;

    /** Unique among all entities, and never used again. */
    long id();

    /** The entities that this one is listed under. It is removed when any of them is. */
    default List<Long> owners() {
        return List.of(ROOT);
    }

    /** The name that this entity holds, and that no other may. */
    default Optional<Name> uniqueName() {
        return Optional.empty();
    }

    /** A name among the entities of one kind within one scope. */
    record Name(Class<? extends Entity> kind, long scope, String text) {}
}
