package io.tagus.fe.catalog.model;

import java.util.List;
import java.util.Optional;

/** Says that a table is in a colocation group. A table is in at most one. */
public record ColocationMember(long id, long groupId, long tableId) implements Entity {
    public static Name nameKey(long tableId) {
        return new Name(ColocationMember.class, tableId, "colocate_with");
    }

    @Override
    public List<Long> owners() {
        return List.of(groupId, tableId);
    }

    @Override
    public Optional<Name> uniqueName() {
        return Optional.of(nameKey(tableId));
    }
}
