package io.tagus.fe.planner.stream;

import static java.util.Objects.requireNonNull;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.StreamOffset;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.stream.ConsumeStream;
import io.tagus.fe.planner.scan.TabletScan;
import io.tagus.fe.planner.stream.StreamRange.Kind;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;

/**
 * Turns a {@link StreamScan} into scans of a changelog range for each partition, under the operators that make the
 * stream's rows of them.
 *
 * <pre>
 * StreamScan(s)  =&gt;  Union( Fold(TabletScan[changes, (start, end] for each partition]),
 *                           Append(TabletScan[rows of the partitions at their initial image]) )
 * </pre>
 */
final class StreamScanRule {
    private final StreamScan scan;
    private final PendingRead read;
    private final ChangeRows rows;

    private StreamScanRule(StreamScan scan) {
        this.scan = scan;
        this.read = PendingRead.of(
                scan.reader().state(),
                scan.stream(),
                scan.partitions(),
                scan.reader().now());
        this.rows = new ChangeRows(scan.getCluster(), scan.table());
    }

    static RelNode apply(StreamScan scan) {
        StreamScanRule rule = new StreamScanRule(scan);
        return switch (scan.form()) {
            case CHANGES -> rule.changes();
            case SNAPSHOT -> rule.snapshot();
            case RESET -> rule.reset();
        };
    }

    private RelNode reset() {
        return rows.columnsOnly(
                noted(live(scan.partitions()), read.consumption().moves()));
    }

    private RelNode changes() {
        read.checkNotExpired();
        for (StreamRange range : read.ranges(Kind.SKIPPING)) {
            scan.reader()
                    .session()
                    .warn(
                            ("Stream '%s' skipped changes of partition '%s' up to TSO %s, which have expired according to "
                                            + "changelog.ttl_seconds. Read its @reset() for the table's rows.")
                                    .formatted(
                                            scan.stream().name(),
                                            range.partition().name(),
                                            range.cutoff()));
        }
        RelOptCluster cluster = scan.getCluster();
        TabletScan changes = noted(read.changes(cluster), read.consumption().moves());
        RelNode folded = !scan.table().schema().isUnique()
                ? rows.appends(changes)
                : switch (scan.stream().type()) {
                    case MIN_DELTA -> rows.net(changes);
                    case APPEND_ONLY -> rows.inserts(changes);
                    case DETAIL -> rows.detail(changes);
                };
        return read.ranges(Kind.IMAGE).isEmpty() ? folded : rows.union(folded, rows.appends(read.image(cluster)));
    }

    /** The rows that no pending change wrote, and for a unique key also those that one replaced or deleted. */
    private RelNode snapshot() {
        Table table = scan.table();
        boolean unique = table.schema().isUnique();
        if (unique && !requireNonNull(table.changelog()).beforeImages()) {
            throw ErrorCode.INVALID.error(
                    "@snapshot() of stream '%s' requires table '%s' to enable changelog.need_historical_value=true",
                    scan.stream().name(), table.name());
        }
        List<StreamRange> real = read.ranges().stream()
                .filter(range -> range.offset() > StreamOffset.INITIAL_IMAGE)
                .toList();
        List<StreamRange> behind = real.stream().filter(StreamRange::isPending).toList();
        List<Partition> level = real.stream()
                .filter(range -> !range.isPending())
                .map(StreamRange::partition)
                .toList();
        RelNode image = rows.columnsOnly(noted(live(level), List.of()));
        for (StreamRange range : behind) {
            if (unique && Math.max(range.offset(), range.keepAlive()) < range.cutoff()) {
                throw read.expiry(range);
            }
            image = rows.union(image, rows.writtenBy(live(List.of(range.partition())), range.offset()));
        }
        if (!unique || behind.isEmpty()) {
            return image;
        }
        PendingRead since = new PendingRead(read.state(), scan.stream(), table, behind);
        return rows.union(image, rows.firstBeforeImages(since.changes(scan.getCluster())));
    }

    private TabletScan live(List<Partition> partitions) {
        return TabletScan.live(scan.getCluster(), read.state(), scan.table(), partitions);
    }

    private TabletScan noted(TabletScan tablets, List<ConsumeStream.Move> moves) {
        return tablets.withNotes(read.describe(scan.form()))
                .withReads(List.of(new StreamConsumption(scan.stream(), moves)));
    }
}
