package io.tagus.fe.planner.scan;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Mount;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Repository;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.planner.types.Types;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/** Reads the live rows of a table's tablets, or their changes. Making one checks no rights. */
public final class TabletScan extends AbstractRelNode {
    private final Subject subject;
    private final List<Slice> slices;
    private final @Nullable Demand demand;
    private final List<String> notes;
    private final List<StreamRead> reads;
    private final @Nullable RemoteRead remote;

    /** What stays the same however the scan is narrowed. */
    private record Subject(
            String database,
            Table table,
            @Nullable Mount mount,
            @Nullable Repository repository,
            int partitionCount,
            boolean changes,
            List<ScanColumn> columns) {
        static Subject of(CatalogState state, Table table, boolean changes) {
            Optional<Mount> mount = state.mountOf(table);
            return new Subject(
                    state.databaseOf(table).name(),
                    table,
                    mount.orElse(null),
                    mount.map(state::repositoryOf).orElse(null),
                    state.partitions(table).size(),
                    changes,
                    changes ? ScanColumn.ofChanges(table) : ScanColumn.ofRows(table));
        }
    }

    private TabletScan(
            RelOptCluster cluster,
            Subject subject,
            List<Slice> slices,
            @Nullable Demand demand,
            List<String> notes,
            List<StreamRead> reads,
            @Nullable RemoteRead remote) {
        super(cluster, cluster.traitSetOf(Convention.NONE));
        this.subject = subject;
        this.slices = slices;
        this.demand = demand;
        this.notes = notes;
        this.reads = reads;
        this.remote = remote;
    }

    /** Yields {@link ScanColumn#ofRows}. */
    public static TabletScan live(RelOptCluster cluster, CatalogState state, Table table, List<Partition> partitions) {
        List<Slice> slices = partitions.stream()
                .map(partition -> new Slice(partition, state.tablets(partition), null))
                .toList();
        return new TabletScan(cluster, Subject.of(state, table, false), slices, null, List.of(), List.of(), null);
    }

    /** Those of the live rows that were written up to the end of each span, which must start at 0. */
    public static TabletScan liveWrittenIn(
            RelOptCluster cluster, CatalogState state, Table table, List<ChangeSpan> spans) {
        return new TabletScan(
                cluster, Subject.of(state, table, false), slices(state, spans), null, List.of(), List.of(), null);
    }

    private static List<Slice> slices(CatalogState state, List<ChangeSpan> spans) {
        return spans.stream()
                .map(span -> new Slice(span.partition(), state.tablets(span.partition()), span))
                .toList();
    }

    /** Yields {@link ScanColumn#ofChanges}, unfolded: an update is a row with sign -1 and one with sign 1. */
    public static TabletScan changes(RelOptCluster cluster, CatalogState state, Table table, List<ChangeSpan> spans) {
        return new TabletScan(
                cluster, Subject.of(state, table, true), slices(state, spans), null, List.of(), List.of(), null);
    }

    /** The scan of the changes of one slice, with {@link ScanColumn#ROW_GROUP} as one more column. */
    public TabletScan withRowGroups(Slice slice) {
        Subject wider = new Subject(
                subject.database(),
                table(),
                subject.mount(),
                subject.repository(),
                partitionCount(),
                isChanges(),
                Stream.concat(columns().stream(), Stream.of(ScanColumn.ROW_GROUP))
                        .toList());
        return new TabletScan(getCluster(), wider, List.of(slice), null, notes, reads, remote);
    }

    /** Adds lines that EXPLAIN shows under the scan. */
    public TabletScan withNotes(List<String> more) {
        List<String> all = Stream.concat(notes.stream(), more.stream()).toList();
        return new TabletScan(getCluster(), subject, slices, demand, all, reads, remote);
    }

    /** Adds stream reads, which reach the plan even if pruning leaves this scan nothing to read. */
    public TabletScan withReads(List<? extends StreamRead> more) {
        List<StreamRead> all =
                Stream.<StreamRead>concat(reads.stream(), more.stream()).toList();
        return new TabletScan(getCluster(), subject, slices, demand, notes, all, remote);
    }

    /** The scan of only the given slices, for a query that needs no more than the demand. Its row type is the same. */
    public TabletScan narrowed(List<Slice> kept, Demand needed) {
        return new TabletScan(getCluster(), subject, kept, needed, notes, reads, remote);
    }

    /** The same scan of a mounted or shared table, ready for a backend. */
    public TabletScan readAs(RemoteRead read) {
        return new TabletScan(getCluster(), subject, slices, demand, notes, reads, read);
    }

    /** Present once a scan that {@link RemoteRead#suits} has been pruned. */
    public Optional<RemoteRead> remote() {
        return Optional.ofNullable(remote);
    }

    /** The one that a mounted table is read from. */
    public Optional<Repository> repository() {
        return Optional.ofNullable(subject.repository());
    }

    public Table table() {
        return subject.table();
    }

    public Optional<Mount> mount() {
        return Optional.ofNullable(subject.mount());
    }

    public String qualifiedName() {
        return subject.database() + "." + table().name();
    }

    /** How many the table has, read or not. */
    public int partitionCount() {
        return subject.partitionCount();
    }

    public boolean isChanges() {
        return subject.changes();
    }

    public List<ScanColumn> columns() {
        return subject.columns();
    }

    public List<Slice> slices() {
        return slices;
    }

    public List<Partition> partitions() {
        return slices.stream().map(Slice::partition).toList();
    }

    /** Those of all its slices. */
    public Stream<Tablet> tablets() {
        return slices.stream().flatMap(slice -> slice.tablets().stream());
    }

    public Demand demand() {
        return demand == null ? Demand.everything(this) : demand;
    }

    /** The demand's filters as one condition, if there are any. */
    public Optional<RexNode> filter() {
        return Optional.ofNullable(RexUtil.composeConjunction(getCluster().getRexBuilder(), demand().filters(), true));
    }

    /** The places of the columns that must be read. A backend reads one at least, even just to count rows. */
    public List<Integer> columnsRead() {
        List<Integer> needed = demand().columns()
                .union(RelOptUtil.InputFinder.bits(demand().filters(), null))
                .asList();
        return needed.isEmpty() ? List.of(0) : needed;
    }

    public List<String> notes() {
        return notes;
    }

    public List<StreamRead> reads() {
        return reads;
    }

    @Override
    protected RelDataType deriveRowType() {
        RelDataTypeFactory factory = getCluster().getTypeFactory();
        RelDataTypeFactory.Builder row = factory.builder();
        columns().forEach(column -> row.add(column.name(), Types.toRel(factory, column.type(), column.nullable())));
        return row.build();
    }

    /** Calcite takes two scans with the same terms to be interchangeable. */
    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer)
                .item("table", qualifiedName())
                .item("changes", isChanges())
                .item("tablets", slices.stream().map(Slice::digest).toList())
                .itemIf("demand", demand, demand != null)
                .itemIf("reads", reads, !reads.isEmpty());
    }
}
