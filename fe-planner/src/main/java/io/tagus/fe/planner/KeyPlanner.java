package io.tagus.fe.planner;

import io.tagus.be.api.file.Field;
import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.Input;
import io.tagus.common.TagusException;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.TypeKind;
import io.tagus.common.type.Values;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.data.TabletWrite;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Grant.Privilege;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.parser.node.ObjectName;
import io.tagus.fe.planner.analysis.KeyQuery;
import io.tagus.fe.planner.context.OutputColumn;
import io.tagus.fe.planner.context.Storage;
import io.tagus.fe.planner.context.SystemTable;
import io.tagus.fe.planner.fragment.Backends;
import io.tagus.fe.planner.fragment.Fragments;
import io.tagus.fe.planner.fragment.Placement;
import io.tagus.fe.planner.fragment.ReplicaChooser;
import io.tagus.fe.planner.fragment.RootRule;
import io.tagus.fe.planner.prune.Pruner;
import io.tagus.fe.planner.scan.Demand;
import io.tagus.fe.planner.scan.RemoteRead;
import io.tagus.fe.planner.scan.Slice;
import io.tagus.fe.planner.scan.TabletScan;
import io.tagus.fe.planner.types.Algebra;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Plans the lookup of one row by its table's unique key, in a small part of the time that Calcite takes. */
public final class KeyPlanner {
    private static final Pattern DATE = Pattern.compile("[1-9]\\d{3}-\\d\\d-\\d\\d");

    private KeyPlanner() {}

    /** Empty for any other query, and for one that may be in error: the planner then says why. */
    public static Optional<QueryPlan> plan(
            SqlNode select, SystemTable.Reader reader, PlanOptions options, Supplier<Backends> backends) {
        KeyQuery query = options.showsHidden() ? null : KeyQuery.of(select).orElse(null);
        if (query == null) {
            return Optional.empty();
        }
        ObjectName name = query.table().name();
        String database =
                name.database() != null ? name.database() : reader.session().database();
        if (database == null
                || !reader.access().has(Privilege.SELECT, database, name.name())
                || !(reader.state().findRelation(database, name.name()).orElse(null) instanceof Table table)
                || !table.schema().isUnique()
                || table.schema().keyCount() != query.equalities().size()) {
            return Optional.empty();
        }
        List<Column> read = new ArrayList<>();
        List<OutputColumn> outputs = new ArrayList<>();
        for (KeyQuery.Item item : query.items()) {
            List<Column> named = table.schema().visibleColumns().stream()
                    .filter(column -> item.column() == null || column.name().equalsIgnoreCase(item.column()))
                    .toList();
            if (named.isEmpty()) {
                return Optional.empty();
            }
            read.addAll(named);
            named.forEach(column -> outputs.add(new OutputColumn(
                    item.column() == null ? column.name() : item.label(),
                    column.type(),
                    column.nullable(),
                    new OutputColumn.Origin(database, table.name(), column.name()))));
        }
        Map<Integer, Object> key = new LinkedHashMap<>();
        for (Column column : table.schema().keys()) {
            Object value = exactly(query.equalities().get(column.name().toLowerCase(Locale.ROOT)), column.type());
            if (value == null) {
                return Optional.empty();
            }
            key.put(table.schema().columns().indexOf(column), value);
        }
        CatalogState state = reader.state();
        TabletScan whole = TabletScan.live(Algebra.newCluster(), state, table, state.partitions(table));
        List<Slice> slices = Pruner.slicesWith(whole, key);
        if (slices.size() != 1 || slices.get(0).tablets().size() != 1 || RemoteRead.suits(whole)) {
            return Optional.empty();
        }
        TabletScan scan = whole.narrowed(slices, new Demand(List.of(), ImmutableBitSet.of()));
        Fragment fragment =
                input(table, slices.get(0), read, List.copyOf(key.values())).alone();
        return Optional.of(
                new QueryPlan(outputs, List.of(scan), now -> onItsReader(scan, fragment, now), backends.get()));
    }

    private static Input.Keyed input(Table table, Slice slice, List<Column> read, List<Object> values) {
        Tablet tablet = slice.tablets().get(0);
        Input.Scan scan = new Input.Scan(
                read.stream().<Field>map(Storage::field).toList(),
                List.of(Storage.tablet(tablet.id(), tablet.contents())),
                Map.of(),
                slice.partition().tso() >= TabletWrite.UNCOMMITTED ? Input.Scan.NOT_CURRENT : table.id());
        return new Input.Keyed(
                scan, table.schema().keys().stream().map(Storage::field).toList(), values);
    }

    private static Fragments onItsReader(TabletScan scan, Fragment fragment, Backends backends) {
        Map<Long, Node> readers =
                new ReplicaChooser(backends, RootRule.ANY).place(List.of(scan)).readers();
        return new Fragments(scan, new Placement(readers.values().iterator().next(), readers), fragment, List.of());
    }

    /** The literal as a value of the type; null unless the two compare without any of the dialect's conversions. */
    private static @Nullable Object exactly(@Nullable Object literal, ColumnType type) {
        try {
            if (literal instanceof Long && type.kind().isInteger()) {
                return Values.convert(literal, type);
            }
            if (literal instanceof String text
                    && type.kind() == TypeKind.DATE
                    && DATE.matcher(text).matches()) {
                return Values.convert(text, type);
            }
            return literal instanceof String && type.kind().isText() ? literal : null;
        } catch (TagusException outOfRange) {
            return null;
        }
    }
}
