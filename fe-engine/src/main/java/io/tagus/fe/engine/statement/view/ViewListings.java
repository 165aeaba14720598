package io.tagus.fe.engine.statement.view;

import static java.util.stream.Collectors.joining;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Database;
import io.tagus.fe.catalog.model.Grant.Privilege;
import io.tagus.fe.catalog.model.MaterializedView;
import io.tagus.fe.catalog.model.MaterializedView.Definition;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.statement.show.Listings;
import io.tagus.fe.engine.statement.show.Report;
import io.tagus.fe.engine.system.SqlText;
import io.tagus.fe.engine.view.StoredView;
import io.tagus.fe.parser.SqlParser;
import io.tagus.fe.parser.statement.Show;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** SHOW STREAMS, and SHOW CREATE for streams and materialized views. */
public final class ViewListings {
    private ViewListings() {}

    public static void register(Listings listings) {
        listings.register(Show.Kind.STREAMS, ViewListings::streams);
        listings.register(Show.Kind.CREATE_STREAM, ViewListings::createStream);
        listings.register(Show.Kind.CREATE_MATERIALIZED_VIEW, ViewListings::createView);
    }

    private static Report streams(Show show, Execution execution) {
        String name = execution.database(show.database());
        if (!execution.access().canSee(name)) {
            execution.access().check(Privilege.SELECT, name);
        }
        Database database = execution.state().database(name);
        Report report = Report.of("Streams_in_" + name).likeOn(0, true);
        execution.state().ownedBy(database.id(), Stream.class).stream()
                .map(Stream::name)
                .filter(stream -> execution.access().canSee(name, stream))
                .sorted()
                .forEach(report::add);
        return report;
    }

    private static Report createStream(Show show, Execution execution) {
        CatalogState state = execution.state();
        Stream stream = StreamStatements.named(
                state, visibleDatabase(show, execution), show.object().name());
        List<String> lines = new ArrayList<>();
        lines.add("CREATE STREAM " + SqlText.name(stream.name()));
        lines.add(state.find(Table.class, stream.tableId())
                .map(table -> "ON TABLE internal.%s.%s"
                        .formatted(nameIfNeeded(state.databaseOf(table).name()), nameIfNeeded(table.name())))
                .orElse("ON TABLE UNKNOWN"));
        addComment(lines, stream.comment());
        lines.add(properties(new TreeMap<>(Map.of(
                StreamStatements.TYPE,
                stream.type().name(),
                StreamStatements.INITIAL_ROWS,
                Boolean.toString(stream.showInitialRows())))));
        return Report.of("Stream", "Create Stream").add(stream.name(), String.join("\n", lines));
    }

    private static Report createView(Show show, Execution execution) {
        StoredView stored = StoredView.named(
                execution.state(),
                visibleDatabase(show, execution),
                show.object().name());
        Table storage = stored.storage();
        Definition definition = stored.view().definition();
        List<String> lines = new ArrayList<>();
        lines.add("CREATE MATERIALIZED VIEW " + SqlText.name(storage.name()));
        lines.add(storage.schema().visibleColumns().stream()
                .map(ViewListings::column)
                .collect(joining(", ", "(", ")")));
        lines.add(stored.refreshClauses());
        if (!definition.keyColumns().isEmpty()) {
            lines.add("DUPLICATE KEY" + names(definition.keyColumns()));
        }
        addComment(lines, storage.comment());
        MaterializedView.PartitionBy by = definition.partitionBy();
        if (by != null) {
            String column = SqlText.name(by.column());
            lines.add("PARTITION BY (%s)"
                    .formatted(
                            by.unit() == null
                                    ? column
                                    : "date_trunc(%s, %s)".formatted(column, SqlText.string(by.unit()))));
        }
        lines.add("DISTRIBUTED BY %s BUCKETS %s"
                .formatted(
                        definition.hashColumns().isEmpty() ? "RANDOM" : "HASH" + names(definition.hashColumns()),
                        storage.distribution().buckets()));
        lines.add(properties(stored.properties(execution.state())));
        String database = definition.defaultDatabase();
        lines.add("AS "
                + (database.isEmpty() ? definition.sql() : new SqlParser().qualifyTables(definition.sql(), database)));
        return Report.of("Materialized View", "Create Materialized View").add(storage.name(), String.join("\n", lines));
    }

    /** The database of the statement's object, on which any privilege will do. */
    private static String visibleDatabase(Show show, Execution execution) {
        String database = execution.database(show.database());
        if (!execution.access().canSee(database, show.object().name())) {
            execution.access().check(Privilege.SELECT, database, show.object().name());
        }
        return database;
    }

    private static void addComment(List<String> lines, String comment) {
        if (!comment.isEmpty()) {
            lines.add("COMMENT " + SqlText.string(comment));
        }
    }

    private static String column(Column column) {
        return SqlText.name(column.name())
                + (column.comment().isEmpty() ? "" : " COMMENT " + SqlText.string(column.comment()));
    }

    private static String properties(Map<String, String> properties) {
        return properties.entrySet().stream()
                .map(entry -> SqlText.quoted(entry.getKey()) + " = " + SqlText.quoted(entry.getValue()))
                .collect(joining(",\n", "PROPERTIES (\n", "\n)"));
    }

    private static String names(List<String> names) {
        return names.stream().map(SqlText::name).collect(joining(", ", "(", ")"));
    }

    private static String nameIfNeeded(String name) {
        return name.matches("[A-Za-z_]\\w*") ? name : SqlText.name(name);
    }
}
