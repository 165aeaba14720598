package io.tagus.fe.catalog.model;

import java.util.List;
import java.util.Optional;

/** A named set of grants. */
public record Role(long id, String name, String comment, List<Grant> grants) implements Entity {
    @Override
    public Optional<Name> uniqueName() {
        return Optional.of(new Name(Role.class, ROOT, name));
    }
}
