package io.tagus.be.node.cache;

import io.tagus.be.api.query.ColumnFilter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;

/**
 * Where the column chunks of a remote file are, what they hold, and their checksums. A nested column has several chunks
 * in a row group, which stay together.
 */
public final class Layout {
    /** One leaf of the schema in one row group, and its place in the remote file. */
    record Chunk(int rowGroup, int leaf, long offset, int length, int checksum) {}

    private final FileMetaData footer;
    private final BlockIndex index;
    private final List<SchemaColumn> columns;
    private final List<RowGroup> groups;

    Layout(FileMetaData footer, BlockIndex index) {
        this.footer = footer;
        this.index = index;
        this.columns = SchemaColumn.listOf(footer.getSchema());
        this.groups = footer.getRow_groups();
    }

    /** Those of the named columns that the file has, in the row groups where a row may pass all the filters. */
    public Slice select(Set<String> names, List<ColumnFilter> filters) {
        return new Slice(
                Slice.setOf(IntStream.range(0, groups.size())
                        .filter(group -> filters.stream().allMatch(filter -> mayPass(group, filter)))),
                Slice.setOf(IntStream.range(0, columns.size())
                        .filter(column ->
                                names.contains(columns.get(column).root().getName()))));
    }

    Slice whole() {
        return new Slice(
                Slice.setOf(IntStream.range(0, groups.size())), Slice.setOf(IntStream.range(0, columns.size())));
    }

    private boolean mayPass(int group, ColumnFilter filter) {
        return columns.stream()
                .filter(column -> column.isFlat()
                        && column.root().getField_id() == filter.field().id())
                .allMatch(column -> new ChunkStatistics(
                                column.root(), chunk(group, column.firstLeaf()).getMeta_data())
                        .mayPass(filter));
    }

    public List<String> columnNames(Slice slice) {
        return slice.columns().stream()
                .mapToObj(column -> columns.get(column).root().getName())
                .toList();
    }

    /** The size of a slice's chunks. */
    public long bytes(Slice slice) {
        return chunks(slice).stream().mapToLong(Chunk::length).sum();
    }

    /** Cuts a slice between row groups into parts of at most that size. A larger row group is a part by itself. */
    public List<Slice> split(Slice slice, long mostBytes) {
        List<Slice> parts = new ArrayList<>();
        BitSet part = new BitSet();
        long bytes = 0;
        for (int group : slice.rowGroups().stream().toArray()) {
            long more = bytes(readable(new Slice(Slice.setOf(IntStream.of(group)), slice.columns())));
            if (!part.isEmpty() && bytes + more > mostBytes) {
                parts.add(new Slice(part, slice.columns()));
                part = new BitSet();
                bytes = 0;
            }
            part.set(group);
            bytes += more;
        }
        parts.add(new Slice(part, slice.columns()));
        return parts;
    }

    /** The position in the file of a row group's first row. For the group after the last, the number of rows. */
    public long firstRow(int rowGroup) {
        return groups.subList(0, rowGroup).stream()
                .mapToLong(RowGroup::getNum_rows)
                .sum();
    }

    /** For each row at which a file of the slice skips ahead, the rows that have been skipped in all before it. */
    public NavigableMap<Long, Long> skippedBefore(Slice slice) {
        NavigableMap<Long, Long> skips = new TreeMap<>();
        long kept = 0;
        long skipped = 0;
        for (int group = 0; group < slice.rowGroups().length(); group++) {
            if (slice.rowGroups().get(group)) {
                kept += groups.get(group).getNum_rows();
            } else {
                skipped += groups.get(group).getNum_rows();
                skips.put(kept, skipped);
            }
        }
        return skips;
    }

    /** A Parquet file needs a column even if only its rows are counted, so a slice without one gets the smallest. */
    Slice readable(Slice slice) {
        if (!slice.columns().isEmpty()) {
            return slice;
        }
        Slice all = slice.plusColumns(Slice.setOf(IntStream.range(0, columns.size())));
        return Collections.min(all.byColumn(), Comparator.comparingLong(this::bytes));
    }

    /** A slice's chunks, in the order of the file. */
    List<Chunk> chunks(Slice slice) {
        List<Chunk> chunks = new ArrayList<>();
        BitSet leaves = leaves(slice);
        slice.rowGroups().stream()
                .forEach(group -> leaves.stream().forEach(leaf -> {
                    ColumnChunk chunk = chunk(group, leaf);
                    int checksum = index.chunkChecksum(group * leafCount() + leaf);
                    chunks.add(new Chunk(group, leaf, Footers.start(chunk), Footers.length(chunk), checksum));
                }));
        return chunks;
    }

    /** The tail of a file that holds just the slice's chunks, one after another from the given offset. */
    byte[] tailOf(Slice slice, long firstOffset) {
        List<RowGroup> kept = new ArrayList<>();
        long at = firstOffset;
        for (int group : slice.rowGroups().stream().toArray()) {
            List<ColumnChunk> moved = new ArrayList<>();
            long uncompressed = 0;
            for (ColumnChunk chunk : pick(groups.get(group).getColumns(), leaves(slice))) {
                moved.add(Footers.movedTo(at, chunk));
                at += Footers.length(chunk);
                uncompressed += chunk.getMeta_data().getTotal_uncompressed_size();
            }
            kept.add(new RowGroup(moved, uncompressed, groups.get(group).getNum_rows()));
        }
        List<SchemaElement> schema = new ArrayList<>();
        schema.add(footer.getSchema()
                .get(0)
                .deepCopy()
                .setNum_children(slice.columns().cardinality()));
        pick(columns, slice.columns()).forEach(column -> schema.addAll(column.elements()));
        long rows = kept.stream().mapToLong(RowGroup::getNum_rows).sum();
        // Readers decide by the writer's name which statistics to trust.
        FileMetaData cut =
                new FileMetaData(footer.getVersion(), schema, rows, kept).setCreated_by(footer.getCreated_by());
        if (footer.isSetColumn_orders()) {
            cut.setColumn_orders(pick(footer.getColumn_orders(), leaves(slice)));
        }
        return Footers.tail(cut);
    }

    /** False for the slice in a damaged header. */
    boolean has(Slice slice) {
        return slice.rowGroups().length() <= groups.size() && slice.columns().length() <= columns.size();
    }

    int chunkCount() {
        return groups.size() * leafCount();
    }

    private int leafCount() {
        return columns.get(columns.size() - 1).endLeaf();
    }

    private BitSet leaves(Slice slice) {
        BitSet leaves = new BitSet();
        pick(columns, slice.columns()).forEach(column -> leaves.set(column.firstLeaf(), column.endLeaf()));
        return leaves;
    }

    private ColumnChunk chunk(int group, int leaf) {
        return groups.get(group).getColumns().get(leaf);
    }

    private static <T> List<T> pick(List<T> items, BitSet places) {
        return places.stream().mapToObj(items::get).toList();
    }
}
