package io.tagus.fe.planner;

import io.tagus.be.api.query.Fragment;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.planner.context.OutputColumn;
import io.tagus.fe.planner.explain.PlanText;
import io.tagus.fe.planner.fragment.Backends;
import io.tagus.fe.planner.fragment.Fragments;
import io.tagus.fe.planner.fragment.Placement;
import io.tagus.fe.planner.scan.StreamRead;
import io.tagus.fe.planner.scan.TabletScan;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A query that is ready to run: it names the files of one catalog value, and the backends that read them. */
public final class QueryPlan implements Explained {
    private final List<OutputColumn> columns;
    private final List<TabletScan> scans;
    private final Function<Backends, Fragments> cutter;
    private final Placement placement;
    private final Fragments fragments;

    /** @param cutter places the query and writes its fragments. Several threads may call it */
    QueryPlan(
            List<OutputColumn> columns,
            List<TabletScan> scans,
            Function<Backends, Fragments> cutter,
            Backends backends) {
        this.columns = columns;
        this.scans = scans;
        this.cutter = cutter;
        this.fragments = cutter.apply(backends);
        this.placement = fragments.placement();
    }

    /** The same query over the same files, on the backends that suit it now. */
    public QueryPlan placedOn(Backends backends) {
        return new QueryPlan(columns, scans, cutter, backends);
    }

    public List<OutputColumn> columns() {
        return columns;
    }

    /** What the root runs. It pulls any other fragments itself. */
    public Fragment fragment() {
        return fragments.root();
    }

    /** The backend that yields the result, or null for the frontend. */
    public @Nullable Node root() {
        return placement.root();
    }

    /** Every backend that takes part, by id. */
    public List<Node> nodes() {
        return placement.nodes();
    }

    public Set<Long> nodeIds() {
        return nodes().stream().map(Node::id).collect(Collectors.toCollection(TreeSet::new));
    }

    /** The ids of the tablets that a backend reads. */
    public Set<Long> tabletsOn(long nodeId) {
        return fragments.tabletsOn(nodeId);
    }

    /** The ids of the query's tablets that have any of the files. */
    public Set<Long> tabletsWith(Set<String> fileIds) {
        return scans.stream()
                .flatMap(scan -> scan.slices().stream())
                .flatMap(slice -> slice.tablets().stream())
                .filter(tablet -> tablet.contents().files().stream().anyMatch(file -> fileIds.contains(file.id())))
                .map(Tablet::id)
                .collect(Collectors.toSet());
    }

    /** The name of the table that a tablet of the query belongs to. */
    public Optional<String> tableOf(long tabletId) {
        return scans.stream()
                .filter(scan -> scan.partitions().stream()
                        .anyMatch(partition -> partition.tabletIds().contains(tabletId)))
                .map(TabletScan::qualifiedName)
                .findFirst();
    }

    /** The partitions, of every table, that are left after pruning. */
    public Set<Long> partitionIds() {
        return scans.stream()
                .flatMap(scan -> scan.partitions().stream())
                .map(Partition::id)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    public List<StreamRead> streamReads() {
        return scans.stream().flatMap(scan -> scan.reads().stream()).distinct().toList();
    }

    @Override
    public List<String> explain(boolean verbose) {
        return PlanText.of(fragments, columns(), verbose);
    }
}
