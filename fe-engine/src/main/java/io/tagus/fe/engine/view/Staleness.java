package io.tagus.fe.engine.view;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.MaterializedView;
import io.tagus.fe.catalog.model.MaterializedView.Baseline;
import io.tagus.fe.catalog.model.MaterializedView.Input;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.StreamOffset;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.stream.Streams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** How far a view, and each of its partitions, is behind one catalog value. */
final class Staleness {
    private final CatalogState state;
    private final MaterializedView view;
    private final ViewQuery query;
    private final List<ViewPartition> partitions;
    private final Map<Bounds, Partition> stored = new HashMap<>();
    /** By the id of an input's partition, the last commit that the view has taken in. */
    private final Map<Long, Long> taken = new HashMap<>();

    private final Set<Long> excluded = new HashSet<>();

    Staleness(CatalogState state, StoredView view, ViewQuery query) {
        this.state = state;
        this.view = view.view();
        this.query = query;
        this.partitions = query.partitions();
        state.partitions(view.storage()).forEach(partition -> stored.put(partition.bounds(), partition));
        inputs().forEach(input -> taken.putAll(Objects.requireNonNullElse(input.partitions(), Map.of())));
        query.tables().stream()
                .filter(table -> query.options().excludes(state, table))
                .forEach(table -> excluded.add(table.id()));
    }

    /** Those that the view should have. */
    List<ViewPartition> partitions() {
        return partitions;
    }

    /** The storage's partition, once the partitions have been synchronized. */
    Partition stored(ViewPartition partition) {
        return Objects.requireNonNull(stored.get(partition.bounds()));
    }

    /** Why a view that has been built must be built again as a whole, if it must. */
    Optional<String> invalidation() {
        Baseline baseline = view.baseline();
        if (baseline == null) {
            return Optional.empty();
        }
        boolean same = baseline.inputs().stream()
                        .map(Input::tableId)
                        .toList()
                        .equals(query.tables().stream().map(Table::id).toList())
                && baseline.plainViews()
                        .equals(Baselines.plainViews(query.resolved().relations()));
        return Baselines.invalidation(state, view)
                .or(() -> same ? Optional.empty() : Optional.of("A name in the query stands for another object now"));
    }

    /** Whether a partition holds rows of a source that is gone, or lacks rows that the offsets have passed. */
    boolean isInvalid(ViewPartition partition) {
        if (partition.sources().stream().allMatch(source -> excluded.contains(source.tableId()))) {
            return false;
        }
        return !built(partition).orElse(List.of()).equals(sourceIds(partition, taken));
    }

    /** The partitions whose rows may no longer be the query's. */
    List<ViewPartition> changed() {
        if (query.isVolatile() || inputs().stream().anyMatch(this::changesAll)) {
            return partitions;
        }
        return partitions.stream().filter(this::hasChanged).toList();
    }

    /**
     * What the view will stand for.
     *
     * @param level the partitions that will be level with the inputs
     * @param unread the partitions of inputs whose pending changes stay pending
     */
    Baseline next(List<ViewPartition> level, List<Partition> unread) {
        List<Input> inputs = new ArrayList<>();
        Map<Long, Long> all = new HashMap<>();
        for (Table seen : query.tables()) {
            Table table = state.get(Table.class, seen.id());
            Map<Long, Long> read = Baselines.written(state, table);
            for (Partition partition : unread) {
                read.computeIfPresent(
                        partition.id(),
                        (id, tso) -> Streams.internal(state, view.tableId(), table.id())
                                .flatMap(stream -> Streams.offset(state, stream.id(), id))
                                .map(StreamOffset::tso)
                                .orElse(null));
            }
            all.putAll(read);
            List<Long> skipped = Baselines.written(state, table).entrySet().stream()
                    .filter(last -> !last.getValue().equals(read.get(last.getKey())))
                    .map(Map.Entry::getKey)
                    .toList();
            inputs.add(Baselines.input(table, read, query.follows(table), skipped));
        }
        Map<String, List<Long>> built = new TreeMap<>();
        if (view.definition().partitionBy() != null) {
            level.forEach(partition -> built.put(stored(partition).name(), sourceIds(partition, all)));
        }
        return new Baseline(inputs, Baselines.plainViews(query.resolved().relations()), built, null);
    }

    private boolean changesAll(Input input) {
        // A view without streams may read a table whose columns can trade names.
        boolean altered = !view.incremental()
                && input.schemaVersion()
                        != state.get(Table.class, input.tableId()).schema().version();
        return altered
                || (!input.followed() && !excluded.contains(input.tableId()) && !Baselines.isUnchanged(state, input));
    }

    private boolean hasChanged(ViewPartition partition) {
        if (view.definition().partitionBy() == null) {
            return false;
        }
        return built(partition).isEmpty()
                || isInvalid(partition)
                || partition.sources().stream()
                        .anyMatch(source -> !excluded.contains(source.tableId())
                                && source.tso() != taken.getOrDefault(source.id(), Partition.NO_TSO));
    }

    private Optional<List<Long>> built(ViewPartition partition) {
        return Optional.ofNullable(view.baseline())
                .flatMap(baseline -> Optional.ofNullable(stored.get(partition.bounds()))
                        .map(found -> baseline.partitions().get(found.name())));
    }

    private static List<Long> sourceIds(ViewPartition partition, Map<Long, Long> read) {
        return partition.sources().stream()
                .map(Partition::id)
                .filter(read::containsKey)
                .sorted()
                .toList();
    }

    private List<Input> inputs() {
        Baseline baseline = view.baseline();
        return baseline == null ? List.of() : baseline.inputs();
    }
}
