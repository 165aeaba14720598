package io.tagus.fe.engine.statement.view;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.change.Mounts;
import io.tagus.fe.catalog.model.Grant.Privilege;
import io.tagus.fe.catalog.model.Relation;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.property.Names;
import io.tagus.fe.catalog.property.PropertyValues;
import io.tagus.fe.catalog.stream.MaterializedViews;
import io.tagus.fe.catalog.stream.Streams;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.parser.statement.ViewStatement.AlterStream;
import io.tagus.fe.parser.statement.ViewStatement.CreateStream;
import io.tagus.fe.parser.statement.ViewStatement.DropStream;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** CREATE, ALTER and DROP STREAM. */
public record StreamStatements(Sequencer sequencer) {
    static final String TYPE = "type";
    static final String INITIAL_ROWS = "show_initial_rows";

    public Result create(CreateStream statement, Execution execution) {
        String database = execution.database(statement.name().database());
        String tableDatabase = execution.database(statement.table().database());
        String name = checkName(statement.name().name());
        execution.access().check(Privilege.CREATE, database, name);
        execution
                .access()
                .check(Privilege.SELECT, tableDatabase, statement.table().name());

        Map<String, String> properties = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        properties.putAll(statement.properties());
        Stream.Type type = type(Objects.requireNonNullElse(properties.remove(TYPE), "min_delta"));
        boolean initialRows = initialRows(Objects.requireNonNullElse(properties.remove(INITIAL_ROWS), "false"));
        PropertyValues.refuseUnknown(properties.keySet(), "A stream takes \"type\" and \"show_initial_rows\".");

        sequencer.commit(draft -> {
            CatalogState state = draft.state();
            long databaseId = state.database(database).id();
            if (statement.ifNotExists() && state.findRelation(database, name).isPresent()) {
                return;
            }
            Names.checkFree(state, database, name);
            Table table = baseTable(state, tableDatabase, statement.table().name());
            Mounts.refuse(state, table, "CREATE STREAM");
            Streams.add(
                    draft,
                    new Stream(
                            draft.newId(), databaseId, name, statement.comment(), table.id(), type, initialRows, null));
        });
        return Result.ok();
    }

    public Result alter(AlterStream statement, Execution execution) {
        String database = execution.database(statement.name().database());
        String name = statement.name().name();
        execution.access().check(Privilege.ALTER, database, name);
        sequencer.commit(draft -> {
            Stream stream = named(draft.state(), database, name);
            draft.put(new Stream(
                    stream.id(),
                    stream.databaseId(),
                    stream.name(),
                    statement.comment(),
                    stream.tableId(),
                    stream.type(),
                    stream.showInitialRows(),
                    stream.viewId()));
        });
        return Result.ok();
    }

    /** Nothing is kept for recovery, so every drop is what FORCE asks for. */
    public Result drop(DropStream statement, Execution execution) {
        String database = execution.database(statement.name().database());
        String name = statement.name().name();
        execution.access().check(Privilege.DROP, database, name);
        sequencer.commit(draft -> {
            if (!statement.ifExists()
                    || draft.state().findRelation(database, name).isPresent()) {
                draft.remove(named(draft.state(), database, name));
            }
        });
        return Result.ok();
    }

    static Stream named(CatalogState state, String database, String name) {
        Relation relation = state.findRelation(state.database(database).name(), name)
                .orElseThrow(() -> ErrorCode.NO_SUCH_TABLE.error("Stream '%s.%s' does not exist", database, name));
        if (relation instanceof Stream stream) {
            return stream;
        }
        throw ErrorCode.INVALID.error("'%s.%s' is not a stream. SHOW STREAMS lists them.", database, name);
    }

    private static Table baseTable(CatalogState state, String database, String name) {
        if (state.relation(database, name) instanceof Table table
                && MaterializedViews.of(state, table).isEmpty()) {
            return table;
        }
        throw ErrorCode.UNSUPPORTED.error(
                "'%s.%s' is a view or a stream, which is not supported for create table stream. Name a table.",
                database, name);
    }

    private static String checkName(String name) {
        if (name.startsWith(Streams.INTERNAL_PREFIX)) {
            throw ErrorCode.INVALID.error(
                    "Incorrect stream name '%s': names that start with '%s' are for the streams of materialized views",
                    name, Streams.INTERNAL_PREFIX);
        }
        return Names.check("stream", name);
    }

    private static Stream.Type type(String text) {
        return Arrays.stream(Stream.Type.values())
                .filter(type -> type.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID.error(
                        "not supported type: %s. A stream's type is min_delta, append_only or detail.", text));
    }

    private static boolean initialRows(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw ErrorCode.INVALID.error("show_initial_rows must be `true` or `false`, not '%s'", text);
        };
    }
}
