package io.tagus.fe.planner.stream;

import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.stream.ConsumeStream;
import io.tagus.fe.planner.scan.ChangeSpan;
import io.tagus.fe.planner.scan.TabletScan;
import io.tagus.fe.planner.stream.StreamRange.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.plan.RelOptCluster;

/** All that a stream has pending in some partitions, as one statement sees it. */
public record PendingRead(CatalogState state, Stream stream, Table table, List<StreamRange> ranges) {
    public static PendingRead of(CatalogState state, Stream stream, List<Partition> partitions, long now) {
        List<StreamRange> ranges = partitions.stream()
                .map(partition -> StreamRange.of(state, stream, partition, now))
                .toList();
        return new PendingRead(state, stream, state.get(Table.class, stream.tableId()), ranges);
    }

    public boolean isEmpty() {
        return ranges.stream().noneMatch(StreamRange::isPending);
    }

    public List<StreamRange> ranges(Kind kind) {
        return ranges.stream().filter(range -> range.kind() == kind).toList();
    }

    /** @throws TagusException CHANGELOG_EXPIRED, if a range has */
    public void checkNotExpired() {
        List<StreamRange> expired = ranges(Kind.EXPIRED);
        if (!expired.isEmpty()) {
            throw expiry(expired.get(0));
        }
    }

    /** Moves each offset to the end of what is pending. */
    public ConsumeStream consumption() {
        return new ConsumeStream(
                stream.id(),
                ranges.stream()
                        .filter(StreamRange::isPending)
                        .map(range -> new ConsumeStream.Move(
                                range.partition().id(),
                                range.offset(),
                                range.partition().tso()))
                        .toList());
    }

    /** The signed changes of the partitions that are read as changes. */
    public TabletScan changes(RelOptCluster cluster) {
        List<ChangeSpan> spans = ranges.stream()
                .filter(range -> range.kind() == Kind.CHANGES || range.kind() == Kind.SKIPPING)
                .filter(range -> range.start() < range.partition().tso())
                .map(range -> new ChangeSpan(
                        range.partition(), range.start(), range.partition().tso()))
                .toList();
        return TabletScan.changes(cluster, state, table, spans);
    }

    /** The rows of the partitions that are read as an image. */
    public TabletScan image(RelOptCluster cluster) {
        return TabletScan.live(
                cluster,
                state,
                table,
                ranges(Kind.IMAGE).stream().map(StreamRange::partition).toList());
    }

    List<String> describe(StreamScan.Form form) {
        List<String> lines = new ArrayList<>();
        lines.add("stream %s.%s: type=%s, read=%s"
                .formatted(
                        state.databaseOf(stream).name(),
                        stream.name(),
                        stream.type(),
                        form.name().toLowerCase(Locale.ROOT)));
        ranges.forEach(range -> lines.add(range.describe()));
        return lines;
    }

    TagusException expiry(StreamRange range) {
        return Retention.expiry(
                table,
                range.partition(),
                range.cutoff(),
                "stream '%s' starts after TSO %s"
                        .formatted(stream.name(), Math.max(0, Math.max(range.offset(), range.keepAlive()))),
                stream.viewId() == null
                        ? "Consume its @reset() to start again from the table's rows."
                        : "Refresh its view with AUTO or COMPLETE.");
    }
}
