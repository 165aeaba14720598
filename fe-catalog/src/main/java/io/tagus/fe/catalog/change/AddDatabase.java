package io.tagus.fe.catalog.change;

import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.Database;
import io.tagus.fe.catalog.property.DatabaseProperties;
import io.tagus.fe.catalog.property.Names;
import java.util.Map;

/** Creates a database. */
public record AddDatabase(String name, Map<String, String> properties) implements CatalogChange {
    @Override
    public void applyTo(Draft draft) {
        Names.checkFree(draft.state(), Names.check("database", name));
        draft.put(DatabaseProperties.apply(new Database(draft.newId(), name, null, Map.of()), properties));
    }
}
