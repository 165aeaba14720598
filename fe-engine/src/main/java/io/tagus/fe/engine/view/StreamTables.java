package io.tagus.fe.engine.view;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Tso;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.catalog.model.StreamOffset;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.catalog.stream.Streams;
import io.tagus.fe.planner.context.OutputColumn;
import io.tagus.fe.planner.context.SystemTable;
import io.tagus.fe.planner.context.SystemTable.Reader;
import io.tagus.fe.planner.context.SystemTables;
import io.tagus.fe.planner.stream.StreamRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The tables of {@code information_schema} that list streams, and how far each has been consumed. */
public final class StreamTables {
    private static final String ABSENT = "N/A";

    private StreamTables() {}

    public static void register(SystemTables tables) {
        tables.addTable(
                "table_streams",
                new SystemTable(
                        List.of(
                                text("DB_NAME"),
                                text("STREAM_NAME"),
                                OutputColumn.of("STREAM_ID", ColumnType.BIGINT),
                                text("STREAM_TYPE"),
                                text("CONSUME_TYPE"),
                                text("STREAM_COMMENT"),
                                text("BASE_TABLE_NAME"),
                                text("BASE_TABLE_DB"),
                                text("BASE_TABLE_CTL"),
                                text("BASE_TABLE_TYPE"),
                                OutputColumn.of("ENABLED", ColumnType.BOOLEAN),
                                OutputColumn.of("IS_STALE", ColumnType.BOOLEAN),
                                text("STALE_REASON")),
                        reader -> visible(reader).stream()
                                .map(stream -> streamRow(reader, stream))
                                .toList()));
        tables.addTable(
                "table_stream_consumption",
                new SystemTable(
                        List.of(
                                text("DB_NAME"),
                                text("STREAM_NAME"),
                                OutputColumn.of("STREAM_ID", ColumnType.BIGINT),
                                text("UNIT"),
                                text("CONSUMPTION_STATUS"),
                                text("LAG"),
                                OutputColumn.of("LAST_CONSUMPTION_TIME", ColumnType.BIGINT)),
                        StreamTables::consumption));
        tables.addTable(
                "table_stream_backlog",
                new SystemTable(
                        List.of(
                                text("DB_NAME"),
                                text("STREAM_NAME"),
                                text("BASE_TABLE_NAME"),
                                OutputColumn.of("PENDING_PARTITIONS", ColumnType.BIGINT),
                                OutputColumn.of("LAG_SECONDS", ColumnType.BIGINT),
                                OutputColumn.of("SECONDS_LEFT", ColumnType.BIGINT)),
                        reader -> visible(reader).stream()
                                .map(stream -> backlogRow(reader, stream))
                                .toList()));
    }

    private static List<@Nullable Object> streamRow(Reader reader, Stream stream) {
        CatalogState state = reader.state();
        Optional<Table> table = state.find(Table.class, stream.tableId());
        Optional<String> staleReason = table.isEmpty()
                ? Optional.of("Base table does not exist")
                : state.partitions(table.get()).stream()
                        .filter(partition -> StreamRange.of(state, stream, partition, reader.now())
                                .isStale())
                        .findFirst()
                        .map(partition -> "The offset in partition '%s' has expired according to changelog.ttl_seconds"
                                .formatted(partition.name()));
        return List.of(
                state.databaseOf(stream).name(),
                stream.name(),
                stream.id(),
                "OLAP_TABLE_STREAM",
                stream.type().name(),
                stream.comment(),
                table.map(Table::name).orElse(ABSENT),
                table.map(found -> state.databaseOf(found).name()).orElse(ABSENT),
                table.isPresent() ? "internal" : ABSENT,
                table.isPresent() ? "OLAP" : ABSENT,
                table.isPresent(),
                staleReason.isPresent(),
                staleReason.orElse(ABSENT));
    }

    private static List<List<@Nullable Object>> consumption(Reader reader) {
        CatalogState state = reader.state();
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (Stream stream : visible(reader)) {
            for (Partition partition : state.find(Table.class, stream.tableId())
                    .map(state::partitions)
                    .orElse(List.of())) {
                Optional<StreamOffset> offset =
                        Streams.offset(state, stream.id(), partition.id()).filter(StreamOffset::isReal);
                rows.add(List.of(
                        state.databaseOf(stream).name(),
                        stream.name(),
                        stream.id(),
                        partition.name(),
                        offset.map(real -> Long.toString(real.tso())).orElse(ABSENT),
                        offset.map(real -> Long.toString(partition.tso() - real.tso()))
                                .orElse(partition.tso() == Partition.NO_TSO ? "0" : ABSENT),
                        offset.map(StreamOffset::consumedAtMillis).orElse(StreamOffset.NEVER)));
            }
        }
        return rows;
    }

    /** Rows that are pending as an image have no start, and never expire. */
    private static List<@Nullable Object> backlogRow(Reader reader, Stream stream) {
        CatalogState state = reader.state();
        Optional<Table> table = state.find(Table.class, stream.tableId());
        List<StreamRange> pending = table.map(state::partitions).orElse(List.of()).stream()
                .map(partition -> StreamRange.of(state, stream, partition, reader.now()))
                .filter(StreamRange::isPending)
                .toList();
        List<StreamRange> started = pending.stream()
                .filter(range -> range.kind() != StreamRange.Kind.IMAGE)
                .toList();
        return Arrays.<@Nullable Object>asList(
                state.databaseOf(stream).name(),
                stream.name(),
                table.map(Table::name).orElse(ABSENT),
                (long) pending.size(),
                started.stream()
                        .map(range -> seconds(
                                waitingSince(state, range), range.partition().tso()))
                        .max(Comparator.naturalOrder())
                        .orElse(pending.isEmpty() ? (Long) 0L : null),
                started.stream()
                        .map(range -> seconds(range.cutoff(), waitingSince(state, range)))
                        .min(Comparator.naturalOrder())
                        .orElse(null));
    }

    /** With no offset, that is the oldest change that the partition has. */
    private static long waitingSince(CatalogState state, StreamRange range) {
        if (range.offset() > 0) {
            return Math.max(range.offset(), range.keepAlive());
        }
        LongSummaryStatistics tsos = new LongSummaryStatistics();
        tsos.accept(range.partition().tso());
        for (Tablet tablet : state.tablets(range.partition())) {
            tablet.contents().changes().forEach(folded -> tsos.accept(folded.firstTso()));
            tablet.contents().segments().stream()
                    .map(Contents.Segment::commit)
                    .filter(Objects::nonNull)
                    .forEach(commit -> tsos.accept(commit.tso()));
        }
        return tsos.getMin();
    }

    private static long seconds(long fromTso, long toTso) {
        return Math.max(0, TimeUnit.MILLISECONDS.toSeconds(Tso.millis(toTso) - Tso.millis(fromTso)));
    }

    private static List<Stream> visible(Reader reader) {
        return Streams.all(reader.state()).stream()
                .filter(stream ->
                        reader.access().canSee(reader.state().databaseOf(stream).name(), stream.name()))
                .toList();
    }

    private static OutputColumn text(String name) {
        return OutputColumn.of(name, ColumnType.VARCHAR);
    }
}
