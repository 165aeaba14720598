package io.tagus.fe.catalog.stream;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.MaterializedView;
import io.tagus.fe.catalog.model.Table;
import java.util.Optional;

/** Tells the storage of a materialized view from any other table. */
public final class MaterializedViews {
    private MaterializedViews() {}

    /** The view that a table stores, if it stores one. */
    public static Optional<MaterializedView> of(CatalogState state, Table table) {
        return state.ownedBy(table.id(), MaterializedView.class).stream().findFirst();
    }
}
