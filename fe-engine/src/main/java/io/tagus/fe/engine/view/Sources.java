package io.tagus.fe.engine.view;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Entity;
import io.tagus.fe.catalog.model.MaterializedView;
import io.tagus.fe.catalog.model.MaterializedView.Source;
import io.tagus.fe.catalog.model.Relation;
import io.tagus.fe.catalog.model.Schema;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.stream.MaterializedViews;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The tables that a view's query names, as far as the catalog tells without resolving the query. */
public final class Sources {
    private Sources() {}

    /** @param known those of the last time, whose columns stay */
    public static List<Source> of(List<Table> tables, List<Source> known) {
        return tables.stream()
                .map(table -> known.stream()
                        .filter(source -> source.databaseId() == table.databaseId()
                                && source.name().equals(table.name()))
                        .findFirst()
                        .orElseGet(() -> new Source(
                                table.databaseId(),
                                table.name(),
                                table.schema().columns().stream()
                                        .map(Column::name)
                                        .toList())))
                .toList();
    }

    /** The tables that bear the names now. A view from before sources were kept has those that it last read. */
    public static List<Table> tables(CatalogState state, MaterializedView view) {
        MaterializedView.Baseline baseline = view.baseline();
        if (view.sources().isEmpty() && baseline != null) {
            return baseline.inputs().stream()
                    .flatMap(input -> state.find(Table.class, input.tableId()).stream())
                    .toList();
        }
        return view.sources().stream()
                .flatMap(source -> find(state, source).stream())
                .toList();
    }

    /** Those whose commits matter to the view. */
    static List<Table> triggering(CatalogState state, MaterializedView view) {
        ViewOptions options = ViewOptions.of(view.definition().properties());
        return tables(state, view).stream()
                .filter(table -> !options.excludes(state, table))
                .toList();
    }

    /** Whether a view reads itself, through others. It can if it has taken the name of a table that they read. */
    public static boolean isCircular(CatalogState state, MaterializedView view) {
        Set<Long> seen = new HashSet<>();
        Deque<Table> open = new ArrayDeque<>(tables(state, view));
        while (!open.isEmpty()) {
            Table table = open.pop();
            if (seen.add(table.id())) {
                MaterializedViews.of(state, table).ifPresent(lower -> open.addAll(tables(state, lower)));
            }
        }
        return seen.contains(view.tableId());
    }

    /** The catalog without the columns added since, which would widen a {@code *} or take over a name. */
    static CatalogState withoutLaterColumns(CatalogState state, MaterializedView view) {
        Draft draft = new Draft(state, 0, 0);
        for (Source source : view.sources()) {
            find(state, source).ifPresent(table -> {
                Schema schema = table.schema();
                List<Column> kept = schema.columns().stream()
                        .filter(column -> isKnown(column, source) || placesRows(table, column))
                        .map(column -> isKnown(column, source) ? column : column.asHidden())
                        .toList();
                if (!kept.equals(schema.columns())) {
                    Schema narrow = schema.withColumns(kept, schema.keyCount(), schema.lastFieldId(), schema.version());
                    draft.put(StorageLayout.reshaped(
                            table, narrow, table.partitioning(), table.distribution(), table.changelog()));
                }
            });
        }
        return draft.state();
    }

    private static boolean isKnown(Column column, Source source) {
        return column.hidden() || source.columns().stream().anyMatch(column.name()::equalsIgnoreCase);
    }

    /** The table cannot be shown without such a column, so it is hidden instead. */
    private static boolean placesRows(Table table, Column column) {
        return table.schema().keys().contains(column)
                || table.partitioning().fieldIds().contains(column.fieldId())
                || table.distribution().hashFieldIds().contains(column.fieldId());
    }

    private static Optional<Table> find(CatalogState state, Source source) {
        return state.find(Table.class, new Entity.Name(Relation.class, source.databaseId(), source.name()));
    }
}
