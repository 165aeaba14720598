package io.tagus.fe.planner;

import com.google.common.base.Suppliers;
import io.tagus.be.api.query.Input;
import io.tagus.common.ErrorCode;
import io.tagus.common.Spelling;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.change.Partitions;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Grant.Privilege;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Relation;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.View;
import io.tagus.fe.parser.node.TableReference;
import io.tagus.fe.planner.analysis.TableResolver;
import io.tagus.fe.planner.context.OutputColumn;
import io.tagus.fe.planner.context.SystemTable;
import io.tagus.fe.planner.context.SystemTables;
import io.tagus.fe.planner.scan.BoundTable;
import io.tagus.fe.planner.scan.InputScan;
import io.tagus.fe.planner.scan.ScanColumn;
import io.tagus.fe.planner.scan.StreamScans;
import io.tagus.fe.planner.scan.TabletScan;
import io.tagus.fe.planner.stream.ChangelogFunction;
import io.tagus.fe.planner.stream.IncrementalRead;
import io.tagus.fe.planner.stream.TimeTravel;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.calcite.util.Source;
import org.jspecify.annotations.Nullable;

/** Looks up the FROM items of one statement, and checks its user's right to read each. */
final class CatalogResolver implements TableResolver {
    private final SystemTable.Reader reader;
    private final CatalogState state;
    private final PlanOptions options;
    private final SystemTables systemTables;
    private final StreamScans streams;
    private final Map<Long, Relation> relations = new LinkedHashMap<>();

    /** A system table's rows are made once, so that every mention of it sees the same. */
    private final Map<String, Supplier<Input>> systemRows = new HashMap<>();

    CatalogResolver(SystemTable.Reader reader, PlanOptions options, SystemTables systemTables, StreamScans streams) {
        this.reader = reader;
        this.state = reader.state();
        this.options = options;
        this.systemTables = systemTables;
        this.streams = streams;
    }

    /** Those resolved so far. */
    List<Relation> relations() {
        return List.copyOf(relations.values());
    }

    @Override
    public Resolved resolve(TableReference reference, @Nullable String defaultDatabase, boolean throughView) {
        String name = reference.name().name();
        Map<String, String> arguments = reference.functionArguments();
        if (arguments != null) {
            return name.equals(ChangelogFunction.NAME)
                    ? changelog(ChangelogFunction.of(arguments), defaultDatabase, throughView)
                    : function(reference, arguments);
        }
        BoundTable bound = options.boundTables().get(name);
        if (bound != null && reference.isBareName() && !throughView) {
            return rows("", name, name, bound.columns(), bound::input, bound.node());
        }
        String database = database(reference.name().database(), defaultDatabase, name);
        if (database.equalsIgnoreCase(SystemTables.SCHEMA)) {
            return systemTable(reference);
        }
        // The right comes first, so that a refusal does not tell whether the name exists.
        boolean readsHistory = reference.modifier() != null || reference.asOf() != null;
        if (!throughView && (readsHistory || !isChangedTable(database, name))) {
            reader.access().check(Privilege.SELECT, database, name);
        }
        Relation relation = state.findRelation(database, name).orElseThrow(() -> noSuchTable(database, name));
        relations.put(relation.id(), relation);
        if (relation instanceof View view) {
            return view(database, view, reference);
        }
        boolean showsHidden = options.showsHidden() && !throughView;
        return relation instanceof Table table
                ? table(database, table, reference, showsHidden)
                : stream(database, (Stream) relation, reference, showsHidden);
    }

    private TagusException noSuchTable(String database, String name) {
        List<String> visible = state.ownedBy(state.database(database).id(), Relation.class).stream()
                .map(Relation::name)
                .filter(other -> reader.access().canSee(database, other))
                .toList();
        return noSuchTable(database, name, visible);
    }

    private static TagusException noSuchTable(String database, String name, Collection<String> visible) {
        return ErrorCode.NO_SUCH_TABLE.error(
                "Table '%s.%s' does not exist%s", database, name, Spelling.hint(name, visible));
    }

    private static String database(@Nullable String written, @Nullable String defaultDatabase, String name) {
        String database = written != null ? written : defaultDatabase;
        if (database == null) {
            throw ErrorCode.NO_DATABASE_SELECTED.error(
                    "No database selected. Run USE, or name the database of '%s'.", name);
        }
        return database;
    }

    private Source changelog(ChangelogFunction call, @Nullable String defaultDatabase, boolean throughView) {
        String database = database(call.database(), defaultDatabase, call.table());
        if (!throughView) {
            reader.access().check(Privilege.SELECT, database, call.table());
        }
        Table table = state.table(database, call.table());
        relations.put(table.id(), table);
        return showing(call.open(state, table), options.showsHidden() && !throughView);
    }

    private static Source showing(Source source, boolean showsHidden) {
        List<Column> columns = source.columns().stream()
                .map(column ->
                        new Column(column.name(), column.type(), column.nullable(), column.hidden() && !showsHidden))
                .toList();
        return new Source(source.database(), source.name(), columns, source.rel());
    }

    private boolean isChangedTable(String database, String name) {
        Long changed = options.changedTableId();
        return changed != null
                && state.findRelation(database, name)
                        .filter(relation -> relation.id() == changed)
                        .isPresent();
    }

    private Source table(String database, Table table, TableReference reference, boolean showsHidden) {

        List<Partition> partitions = Partitions.named(state, table, reference.partitions(), reference.isTemporary());
        TableReference.Modifier modifier = reference.modifier();
        TableReference.AsOf asOf = reference.asOf();
        if (modifier != null) {
            if (!modifier.name().equals("incr") || asOf != null) {
                throw ErrorCode.UNSUPPORTED.error(
                        "@%s is not supported on the table '%s'%s. A table takes either @incr() or FOR ... AS OF.",
                        modifier.name(), reference.name(), asOf == null ? "" : " with time travel");
            }
            return showing(IncrementalRead.open(reader, table, partitions, modifier.arguments()), showsHidden);
        }
        if (asOf != null) {
            return TimeTravel.open(reader, table, partitions, asOf);
        }
        List<Column> columns = ScanColumn.ofRows(table).stream()
                .map(column ->
                        new Column(column.name(), column.type(), column.nullable(), column.hidden() && !showsHidden))
                .toList();
        return new Source(
                database, table.name(), columns, cluster -> TabletScan.live(cluster, state, table, partitions));
    }

    private Source stream(String database, Stream stream, TableReference reference, boolean showsHidden) {
        refuseTimeTravel(reference, "stream");
        if (reference.isTemporary()) {
            throw ErrorCode.INVALID.error("Stream '%s' does not read temporary partitions", stream.name());
        }
        TableReference.Modifier modifier = reference.modifier();
        StreamScans.Request request = modifier == null
                ? new StreamScans.Request(stream, reference.partitions(), null, Map.of())
                : new StreamScans.Request(stream, reference.partitions(), modifier.name(), modifier.arguments());
        StreamScans.Source source = streams.open(request, reader);
        List<Column> columns = source.columns().stream()
                .map(column ->
                        new Column(column.name(), column.type(), column.nullable(), column.hidden() && !showsHidden))
                .toList();
        return new Source(database, stream.name(), columns, source.rel());
    }

    private static ViewText view(String database, View view, TableReference reference) {
        refuseClauses(reference, "view");
        return new ViewText(
                database,
                view.name(),
                view.columns().stream().map(View.Output::name).toList(),
                view.columns().stream()
                        .map(View.Output::source)
                        .filter(Objects::nonNull)
                        .toList(),
                view.sql(),
                view.defaultDatabase().isEmpty() ? null : view.defaultDatabase());
    }

    private Source systemTable(TableReference reference) {
        String name = reference.name().name();
        SystemTable table = systemTables
                .table(name)
                .orElseThrow(() -> noSuchTable(
                        SystemTables.SCHEMA, name, systemTables.tables().keySet()));
        refuseClauses(reference, "system table");
        return systemRows(SystemTables.SCHEMA, name, SystemTables.SCHEMA + "." + name.toLowerCase(Locale.ROOT), table);
    }

    private Source function(TableReference reference, Map<String, String> arguments) {
        String name = reference.name().name();
        SystemTable.Function function = systemTables
                .function(name)
                .orElseThrow(() -> ErrorCode.UNSUPPORTED.error("The table function %s() is not supported", name));
        refuseClauses(reference, "table function");
        Map<String, String> lowered = new LinkedHashMap<>();
        arguments.forEach((key, value) -> lowered.put(key.toLowerCase(Locale.ROOT), value));
        return systemRows("", name, name + lowered, function.call(lowered));
    }

    private Source systemRows(String database, String name, String identity, SystemTable table) {
        Supplier<Input> input = systemRows.computeIfAbsent(
                identity,
                unused -> Suppliers.memoize(() -> new Input.Rows(
                        table.columns().stream().map(OutputColumn::type).toList(),
                        table.source().rows(reader))));
        return rows(database, name, identity, table.columns(), input, null);
    }

    private static Source rows(
            String database,
            String name,
            String identity,
            List<OutputColumn> outputs,
            Supplier<Input> input,
            @Nullable Node node) {
        List<Column> columns = outputs.stream()
                .map(column -> new Column(column.name(), column.type(), column.nullable(), false))
                .toList();
        return new Source(database, name, columns, cluster -> new InputScan(cluster, identity, outputs, input, node));
    }

    private static void refuseClauses(TableReference reference, String kind) {
        refuseModifier(reference, kind);
        refuseTimeTravel(reference, kind);
        if (!reference.partitions().isEmpty()) {
            throw ErrorCode.INVALID.error(
                    "'%s' is a %s, which has no partitions. Leave out PARTITION.", reference.name(), kind);
        }
    }

    private static void refuseTimeTravel(TableReference reference, String kind) {
        if (reference.asOf() != null) {
            throw ErrorCode.UNSUPPORTED.error("Time travel is not supported on the %s '%s'", kind, reference.name());
        }
    }

    private static void refuseModifier(TableReference reference, String kind) {
        TableReference.Modifier modifier = reference.modifier();
        if (modifier != null) {
            throw ErrorCode.UNSUPPORTED.error(
                    "@%s is not supported on the %s '%s'. Name a table or a stream.",
                    modifier.name(), kind, reference.name());
        }
    }
}
