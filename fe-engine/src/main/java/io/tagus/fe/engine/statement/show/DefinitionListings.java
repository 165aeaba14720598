package io.tagus.fe.engine.statement.show;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.catalog.model.Relation;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.View;
import io.tagus.fe.catalog.stream.MaterializedViews;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.system.Described;
import io.tagus.fe.engine.system.ServerFacts;
import io.tagus.fe.engine.system.SqlText;
import io.tagus.fe.engine.system.Visible;
import io.tagus.fe.parser.SqlParser;
import io.tagus.fe.parser.statement.Show;
import io.tagus.fe.planner.context.SystemTables;
import java.util.Locale;

/** SHOW CREATE DATABASE, TABLE and VIEW. */
public record DefinitionListings(SystemTables systemTables, SqlParser parser) {
    public void register(Listings listings) {
        listings.register(Show.Kind.CREATE_DATABASE, this::database);
        listings.register(Show.Kind.CREATE_TABLE, this::relation);
        listings.register(Show.Kind.CREATE_VIEW, this::relation);
    }

    private Report database(Show show, Execution execution) {
        String name = execution.database(show.database());
        String sql = Visible.isSystemSchema(name)
                ? "CREATE DATABASE " + SqlText.name(SystemTables.SCHEMA)
                : Definitions.database(visible(execution).database(name));
        return Report.of("Database", "Create Database").add(name, sql);
    }

    private Report relation(Show show, Execution execution) {
        Described described = visible(execution)
                .describe(execution.database(show.database()), show.object().name());
        Relation relation = described.relation();
        if (relation instanceof View view) {
            return view(view, described.database(), execution);
        }
        if (relation instanceof Stream) {
            throw wrongKind(described, "stream");
        }
        if (relation instanceof Table table
                && MaterializedViews.of(execution.state(), table).isPresent()) {
            throw wrongKind(described, "materialized view");
        }
        if (show.kind() == Show.Kind.CREATE_VIEW) {
            throw wrongKind(described, "table");
        }
        String sql = relation instanceof Table table
                ? Definitions.table(execution.state(), table)
                : Definitions.head(described.name(), described.columns());
        return Report.of("Table", "Create Table").add(described.name(), sql);
    }

    /** The query is as it was written if its names would mean the same tables when run here; else they get a database. */
    private Report view(View view, String database, Execution execution) {
        execution.access().check(Grant.Privilege.SHOW_VIEW, database, view.name());
        String home = view.defaultDatabase();
        boolean asWritten = home.isEmpty() || (home.equals(database) && home.equals(execution.database()));
        String sql = Definitions.view(view, asWritten ? view.sql() : parser.qualifyTables(view.sql(), home));
        return Report.of("View", "Create View", "character_set_client", "collation_connection")
                .add(view.name(), sql, ServerFacts.CHARACTER_SET, ServerFacts.COLLATION);
    }

    private static TagusException wrongKind(Described object, String kind) {
        return ErrorCode.INVALID.error(
                "'%s.%s' is a %s. Use SHOW CREATE %s.",
                object.database(), object.name(), kind, kind.toUpperCase(Locale.ROOT));
    }

    private Visible visible(Execution execution) {
        return new Visible(execution.state(), execution.access(), systemTables);
    }
}
