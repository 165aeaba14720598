package io.tagus.fe.planner.stream;

import static java.util.Objects.requireNonNull;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.StreamOffset;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.stream.ConsumeStream;
import io.tagus.fe.planner.scan.ChangeSpan;
import io.tagus.fe.planner.scan.TabletScan;
import io.tagus.fe.planner.stream.StreamRange.Kind;
import java.util.ArrayList;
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
        RelNode folded = rows.of(scan.stream().type(), changes);
        return read.ranges(Kind.IMAGE).isEmpty() ? folded : rows.union(folded, rows.appends(read.image(cluster)));
    }

    private RelNode snapshot() {
        Table table = scan.table();
        boolean unique = table.schema().isUnique();
        if (unique && !requireNonNull(table.changelog()).beforeImages()) {
            throw ErrorCode.INVALID.error(
                    "@snapshot() of stream '%s' requires table '%s' to enable changelog.need_historical_value=true",
                    scan.stream().name(), table.name());
        }
        List<ChangeSpan> since = new ArrayList<>();
        for (StreamRange range : read.ranges()) {
            if (range.offset() > StreamOffset.INITIAL_IMAGE) {
                if (unique && range.isPending() && Math.max(range.offset(), range.keepAlive()) < range.cutoff()) {
                    throw read.expiry(range);
                }
                since.add(new ChangeSpan(
                        range.partition(), range.offset(), range.partition().tso()));
            }
        }
        return rows.before(read.state(), since, live -> noted(live, List.of()));
    }

    private TabletScan live(List<Partition> partitions) {
        return TabletScan.live(scan.getCluster(), read.state(), scan.table(), partitions);
    }

    private TabletScan noted(TabletScan tablets, List<ConsumeStream.Move> moves) {
        return tablets.withNotes(read.describe(scan.form()))
                .withReads(List.of(new StreamConsumption(scan.stream(), moves)));
    }
}
