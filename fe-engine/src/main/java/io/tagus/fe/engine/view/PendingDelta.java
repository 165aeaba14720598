package io.tagus.fe.engine.view;

import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.RefreshTask;
import io.tagus.fe.catalog.model.RefreshTask.WholeQuery;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.stream.Streams;
import io.tagus.fe.catalog.stream.ViewStreams;
import io.tagus.fe.engine.write.WriteTarget;
import io.tagus.fe.planner.delta.DeltaPlanner;
import io.tagus.fe.planner.delta.DeltaRows;
import io.tagus.fe.planner.delta.IncrementalPlan;
import io.tagus.fe.planner.delta.Probe;
import io.tagus.fe.planner.stream.PendingRead;
import io.tagus.fe.planner.stream.StreamRange;
import io.tagus.fe.planner.view.StoredRows;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;

/** What a view's streams have pending for its valid partitions, and the rows that this makes. */
final class PendingDelta {
    private final Table storage;
    private final ViewQuery query;
    private final IncrementalPlan plan;
    private final List<ViewPartition> valid = new ArrayList<>();
    private final List<ViewPartition> invalid = new ArrayList<>();
    private final Map<Long, PendingRead> pending = new TreeMap<>();
    /** Partitions of inputs whose changes no valid partition of the view needs. */
    private final List<Partition> passed = new ArrayList<>();
    /** Partitions of inputs that are outside their window. */
    private final List<Partition> unread = new ArrayList<>();

    PendingDelta(Table storage, ViewQuery query, IncrementalPlan plan, Staleness staleness, long now) {
        this.storage = storage;
        this.query = query;
        this.plan = plan;
        staleness.partitions().forEach(partition -> (staleness.isInvalid(partition) ? invalid : valid).add(partition));
        CatalogState state = query.state();
        Set<Long> needed = ViewPartition.sourceIds(valid);
        for (Table input : plan.inputs()) {
            Stream stream = Streams.internal(state, storage.id(), input.id()).orElseThrow();
            Set<Long> window = PartitionWindow.of(state, input, query.options());
            boolean followed = query.follows(input);
            List<Partition> read = new ArrayList<>();
            for (Partition partition : state.partitions(input)) {
                if (valid.isEmpty() || (followed && !needed.contains(partition.id()))) {
                    passed.add(partition);
                } else {
                    (window.contains(partition.id()) ? read : unread).add(partition);
                }
            }
            pending.put(input.id(), PendingRead.of(state, stream, read, now));
        }
    }

    List<ViewPartition> valid() {
        return valid;
    }

    /** The partitions that no delta can repair. */
    List<ViewPartition> invalid() {
        return invalid;
    }

    List<Partition> unread() {
        return unread;
    }

    Collection<PendingRead> reads() {
        return pending.values();
    }

    IncrementalPlan plan() {
        return plan;
    }

    boolean isEmpty() {
        return reads().stream().allMatch(PendingRead::isEmpty);
    }

    /** The storage's columns, then the delete sign if rows can go. */
    static List<Column> columns(Table storage) {
        List<Column> columns = new ArrayList<>(storage.schema().columns());
        if (storage.schema().isUnique()) {
            columns.add(WriteTarget.DELETE_SIGN);
        }
        return columns;
    }

    /** @throws TagusException CHANGELOG_EXPIRED, if a stream's start has */
    DeltaRows rows(Probe probe) {
        return isQuickerWhole()
                ? whole(WholeQuery.QUERY_IS_QUICKER)
                : routable(planner(pending).cheapest(probe));
    }

    /**
     * Only where both ways give the same rows: a delta does not take in an excluded table's changes, or an unread partition's.
     *
     * @throws TagusException CHANGELOG_EXPIRED, if a stream's start has
     */
    boolean isQuickerWhole() {
        reads().forEach(PendingRead::checkNotExpired);
        CatalogState state = query.state();
        return storage.schema().isUnique()
                && unread.isEmpty()
                && query.tables().stream().noneMatch(table -> query.options().excludes(state, table))
                && Pace.favoursWholeQuery(state.ownedBy(storage.id(), RefreshTask.class), this::inputRows);
    }

    private long inputRows() {
        CatalogState state = query.state();
        return plan.inputs().stream()
                .flatMap(input -> state.partitions(input).stream())
                .flatMap(partition -> state.tablets(partition).stream())
                .mapToLong(tablet -> tablet.contents().liveRows())
                .sum();
    }

    /** The same rows, found by running the whole query. */
    DeltaRows whole(WholeQuery why) {
        reads().forEach(PendingRead::checkNotExpired);
        return routable(planner(pending).whole(why));
    }

    /** The rows as they would be planned if each partition had changes. For EXPLAIN only. */
    DeltaRows rowsOfAllStreams() {
        Map<Long, PendingRead> all = new TreeMap<>();
        pending.forEach((id, read) -> all.put(
                id,
                new PendingRead(
                        read.state(),
                        read.stream(),
                        read.table(),
                        read.ranges().stream()
                                .map(range -> range.isPending()
                                        ? range
                                        : new StreamRange(
                                                range.partition(),
                                                StreamRange.Kind.CHANGES,
                                                range.offset(),
                                                range.keepAlive(),
                                                range.cutoff(),
                                                range.partition().tso() - 1))
                                .toList())));
        return routable(planner(all).cheapest(Probe.NOTHING));
    }

    /** Moves the offsets over the delta, and over the sources of the invalid partitions, which are rebuilt with it. */
    CatalogChange consumption() {
        return draft -> {
            reads().forEach(read -> read.consumption().applyTo(draft));
            ViewStreams.level(storage.id(), passed).applyTo(draft);
        };
    }

    /** The rules are shown neither the sources nor the stored rows of the other partitions. */
    private DeltaPlanner planner(Map<Long, PendingRead> reads) {
        Draft shown = new Draft(query.state(), 0, 0);
        Set<Bounds> kept = valid.stream().map(ViewPartition::bounds).collect(Collectors.toSet());
        query.state().partitions(storage).stream()
                .filter(partition -> !kept.contains(partition.bounds()))
                .forEach(shown::remove);
        RelNode within = query.within(valid);
        IncrementalPlan narrowed = within.equals(query.resolved().rel()) ? plan : query.incrementalPlan(within);
        return narrowed.delta(shown.state(), reads, storage);
    }

    private DeltaRows routable(DeltaRows rows) {
        return new DeltaRows(StoredRows.routable(rows.rel(), storage), rows.wholeQuery());
    }
}
