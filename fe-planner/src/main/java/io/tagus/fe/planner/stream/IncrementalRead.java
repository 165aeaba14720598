package io.tagus.fe.planner.stream;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.change.Mounts;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.planner.analysis.TableResolver;
import io.tagus.fe.planner.context.SystemTable;
import io.tagus.fe.planner.scan.ChangeSpan;
import io.tagus.fe.planner.scan.TabletScan;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** {@code t@incr(...)}: what a stream would yield for the commits between two times. It keeps no state. */
public final class IncrementalRead {
    private static final String START = "startTimestamp";
    private static final String END = "endTimestamp";
    private static final String TYPE = "incrementType";

    private final SystemTable.Reader reader;
    private final Table table;
    private final Retention retention;
    private final Stream.Type type;
    private final @Nullable Long after;
    private final long through;

    private IncrementalRead(SystemTable.Reader reader, Table table, Map<String, String> arguments) {
        this.reader = reader;
        this.table = table;
        this.retention = new Retention(reader.state(), table, reader.now());
        Map<String, String> rest = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        rest.putAll(arguments);
        ZoneId zone = reader.session().timeZone();
        String start = rest.remove(START);
        String end = rest.remove(END);
        this.after = start == null ? null : Moments.before(START, start, zone);
        this.through = end == null ? Long.MAX_VALUE : Moments.before(END, end, zone);
        this.type = type(Objects.requireNonNullElse(rest.remove(TYPE), Stream.Type.MIN_DELTA.name()));
        if (!rest.isEmpty()) {
            throw ErrorCode.WRONG_ARGUMENTS.error(
                    "Unsupported parameter in incr query: %s. It takes %s, %s and %s.",
                    rest.keySet(), START, END, TYPE);
        }
    }

    public static TableResolver.Source open(
            SystemTable.Reader reader, Table table, List<Partition> partitions, Map<String, String> arguments) {
        Mounts.refuse(reader.state(), table, "An INCR query");
        Table.Changelog changelog = table.changelog();
        if (changelog == null) {
            throw ErrorCode.INVALID.error(
                    "INCR query requires changelog enabled on base table. Create '%s' with \"changelog.enable\" = \"true\".",
                    table.name());
        }
        IncrementalRead read = new IncrementalRead(reader, table, arguments);
        if (table.schema().isUnique() && read.type != Stream.Type.APPEND_ONLY && !changelog.beforeImages()) {
            throw ErrorCode.INVALID.error(
                    "%s INCR query requires base table to enable changelog.need_historical_value=true. "
                            + "Table '%s' keeps no before images, so only APPEND_ONLY can read it.",
                    read.type, table.name());
        }
        return new TableResolver.Source(
                reader.state().databaseOf(table).name(),
                table.name(),
                ChangeRecords.columns(table, false),
                cluster -> read.scan(cluster, partitions));
    }

    private RelNode scan(RelOptCluster cluster, List<Partition> partitions) {
        List<ChangeSpan> spans = partitions.stream()
                .map(partition -> new ChangeSpan(
                        partition,
                        Math.max(after == null ? 0 : after, retention.cutoff(partition)),
                        Math.min(through, partition.tso())))
                .filter(span -> span.afterTso() < span.throughTso())
                .toList();
        RelNode rows =
                new ChangeRows(cluster, table).of(type, TabletScan.changes(cluster, reader.state(), table, spans));
        return new HistoryScan(
                new ChangeRecords(cluster, table).numbered(rows), () -> partitions.forEach(this::checkStart));
    }

    private void checkStart(Partition partition) {
        long cutoff = retention.cutoff(partition);
        if (after == null || after >= Math.min(cutoff, Math.min(through, partition.tso()))) {
            return;
        }
        if (type == Stream.Type.MIN_DELTA && table.schema().isUnique()) {
            throw retention.expiry(
                    partition, "@incr starts after TSO " + after, "Give a later " + START + ", or none.");
        }
        if (retention.hadChanges(partition, after, Math.min(cutoff, through))) {
            reader.session()
                    .warn(
                            "@incr skipped changes of partition '%s' of table '%s' up to TSO %s, which have expired according to changelog.ttl_seconds."
                                    .formatted(partition.name(), table.name(), cutoff));
        }
    }

    private static Stream.Type type(String text) {
        return Arrays.stream(Stream.Type.values())
                .filter(type -> type.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> ErrorCode.WRONG_ARGUMENTS.error(
                        "Unsupported %s '%s' in incr query. Use MIN_DELTA, APPEND_ONLY or DETAIL.", TYPE, text));
    }
}
