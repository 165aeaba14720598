package io.tagus.fe.catalog.change;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Relation;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.View;
import io.tagus.fe.catalog.stream.MaterializedViews;
import java.util.Locale;

/** The kinds of relation as users know them. Each has its own statements. */
public enum RelationKind {
    TABLE,
    VIEW,
    MATERIALIZED_VIEW,
    STREAM;

    public static RelationKind of(CatalogState state, Relation relation) {
        if (relation instanceof Table table) {
            return MaterializedViews.of(state, table).isPresent() ? MATERIALIZED_VIEW : TABLE;
        }
        return relation instanceof View ? VIEW : STREAM;
    }

    /**
     * Refuses a relation of another kind, and names the statement that is meant for it.
     *
     * @param verb DROP or ALTER
     */
    public void require(CatalogState state, Relation relation, String verb) {
        RelationKind actual = of(state, relation);
        if (actual != this) {
            throw ErrorCode.INVALID.error(
                    "'%s.%s' is a %s, not a %s. Use %s %s.",
                    state.databaseOf(relation).name(),
                    relation.name(),
                    actual.keywords().toLowerCase(Locale.ROOT),
                    keywords().toLowerCase(Locale.ROOT),
                    verb,
                    actual.keywords());
        }
    }

    /** Refuses to change the rows or partitions of a materialized view, which its refresh alone may do. */
    public static void refuseMaterializedView(CatalogState state, Table table, String operation) {
        if (of(state, table) == MATERIALIZED_VIEW) {
            throw ErrorCode.INVALID.error(
                    "%s is not allowed on the materialized view '%s.%s'. Use REFRESH MATERIALIZED VIEW ... COMPLETE to "
                            + "rebuild it, or DROP MATERIALIZED VIEW and create it again.",
                    operation, state.databaseOf(table).name(), table.name());
        }
    }

    private String keywords() {
        return name().replace('_', ' ');
    }
}
