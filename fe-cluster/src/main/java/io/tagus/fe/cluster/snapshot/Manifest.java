package io.tagus.fe.cluster.snapshot;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.Tso;
import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.View;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot: all that another cluster needs to make tables of a repository's files. Its components are part of the
 * stored format. The ids in its tables and views are the saving cluster's, and mean nothing.
 *
 * @param tso it holds every commit up to this, and no later one
 */
public record Manifest(String name, String database, long tso, List<SavedTable> tables, List<View> views) {
    private static final DateTimeFormatter TIMESTAMP =
            DateTimeFormatter.ofPattern("uuuu-MM-dd-HH-mm-ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** @param colocationGroup null if it was in none */
    public record SavedTable(Table table, @Nullable String colocationGroup, List<SavedPartition> partitions) {
        public Stream<Contents.File> files() {
            return partitions.stream()
                    .flatMap(partition -> partition.tablets().stream())
                    .flatMap(tablet -> tablet.files().stream());
        }

        /** Only the named partitions; all of them, if none is named. */
        SavedTable only(List<String> names) {
            List<SavedPartition> named =
                    names.stream().map(this::partition).distinct().toList();
            return names.isEmpty() ? this : new SavedTable(table, colocationGroup, named);
        }

        private SavedPartition partition(String name) {
            return partitions.stream()
                    .filter(partition -> partition.name().equalsIgnoreCase(name))
                    .findFirst()
                    .orElseThrow(() -> ErrorCode.INVALID.error(
                            "Partition '%s' does not exist in table '%s'. It has %s.",
                            name,
                            table.name(),
                            partitions.stream()
                                    .map(SavedPartition::name)
                                    .limit(20)
                                    .toList()));
        }
    }

    /** The components are those of {@link io.tagus.fe.catalog.model.Partition}, with the files of each bucket. */
    public record SavedPartition(
            String name,
            Bounds bounds,
            Allocation allocation,
            long version,
            long tso,
            long reclaimedThrough,
            List<Contents> tablets) {}

    /** A snapshot's {@code backup_timestamp}, in UTC so that every cluster spells it alike. */
    public static String timestamp(long tso) {
        return TIMESTAMP.format(Instant.ofEpochMilli(Tso.millis(tso)));
    }

    public String timestamp() {
        return timestamp(tso);
    }

    public Stream<Contents.File> files() {
        return tables.stream().flatMap(SavedTable::files);
    }

    /** What it holds, as JSON for people: each table's partitions, rows and bytes, and the views. */
    public String details() {
        ObjectNode details = JsonNodeFactory.instance.objectNode().put("tso", tso);
        ArrayNode listed = details.putArray("tables");
        for (SavedTable saved : tables) {
            ArrayNode partitions = listed.addObject()
                    .put("name", saved.table().name())
                    .put(
                            "rows",
                            saved.partitions().stream()
                                    .flatMap(partition -> partition.tablets().stream())
                                    .mapToLong(Contents::liveRows)
                                    .sum())
                    .put("bytes", saved.files().mapToLong(Contents.File::bytes).sum())
                    .putArray("partitions");
            saved.partitions().forEach(partition -> partitions.add(partition.name()));
        }
        views.stream().map(View::name).forEach(details.putArray("views")::add);
        return details.toString();
    }

    /** The names of its tables and views. */
    public List<String> objects() {
        return Stream.concat(
                        tables.stream().map(saved -> saved.table().name()),
                        views.stream().map(View::name))
                .toList();
    }
}
