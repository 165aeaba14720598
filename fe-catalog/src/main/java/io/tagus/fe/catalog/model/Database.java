package io.tagus.fe.catalog.model;

import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A database.
 *
 * @param allocation what tables created from now on take, if they name none
 * @param properties its other properties, such as the {@code changelog.*} defaults
 */
public record Database(long id, String name, @Nullable Allocation allocation, Map<String, String> properties)
        implements Entity {
    @Override
    public Optional<Name> uniqueName() {
        return Optional.of(new Name(Database.class, ROOT, name));
    }
}
