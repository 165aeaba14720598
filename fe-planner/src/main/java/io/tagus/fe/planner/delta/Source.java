package io.tagus.fe.planner.delta;

import io.tagus.fe.planner.scan.Leaves;
import io.tagus.fe.planner.scan.TabletScan;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;

/**
 * A table as one mention in a view's query reads it. The rules narrow it, or turn it to the time of the last refresh,
 * and {@link Images} makes scans of it at the end.
 */
final class Source extends AbstractRelNode {
    /** Which of the table's rows it yields. */
    enum Image {
        /** The rows now, which are those of the last refresh, or are taken to be. */
        UNCHANGED,
        /** The rows now, with changes pending. */
        CHANGED,
        /** The rows at the last refresh. */
        BEFORE
    }

    private final TabletScan scan;
    private final Image image;
    private final List<Match> matches;
    private final boolean shared;

    Source(TabletScan scan, Image image) {
        this(scan, image, List.of(), false);
    }

    private Source(TabletScan scan, Image image, List<Match> matches, boolean shared) {
        super(scan.getCluster(), scan.getTraitSet());
        this.scan = scan;
        this.image = image;
        this.matches = matches;
        this.shared = shared;
        this.rowType = scan.getRowType();
    }

    static boolean changes(RelNode node) {
        return Leaves.of(node, Source.class).stream().anyMatch(source -> source.image == Image.CHANGED);
    }

    /** The same operators, as they stood at the last refresh. */
    static RelNode before(RelNode node) {
        return replace(
                node,
                source -> source.image == Image.CHANGED
                        ? new Source(source.scan, Image.BEFORE, source.matches, source.shared)
                        : source);
    }

    /**
     * The same operators, with each narrowed table computed by itself. It is then read once however often it is
     * mentioned, and DuckDB cannot put other joins before the one that narrows it.
     */
    static RelNode sharing(RelNode node) {
        return replace(
                node,
                source -> new Source(
                        source.scan,
                        source.image,
                        source.matches,
                        source.matches.stream().anyMatch(match -> !match.terms().isEmpty())));
    }

    static RelNode replace(RelNode node, Function<Source, RelNode> replacement) {
        return Leaves.replace(node, leaf -> leaf instanceof Source source ? replacement.apply(source) : leaf);
    }

    TabletScan scan() {
        return scan;
    }

    /** How many the table has. */
    long rows() {
        return rowsOf(scan);
    }

    /** How many live rows the tablets of a scan have. */
    static long rowsOf(TabletScan scan) {
        return scan.tablets().mapToLong(tablet -> tablet.contents().liveRows()).sum();
    }

    Image image() {
        return image;
    }

    List<Match> matches() {
        return matches;
    }

    boolean isShared() {
        return shared;
    }

    Source narrowed(Match match) {
        return new Source(
                scan, image, Stream.concat(matches.stream(), Stream.of(match)).toList(), shared);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("id", getId());
    }
}
