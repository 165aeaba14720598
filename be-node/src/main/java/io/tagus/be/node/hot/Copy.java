package io.tagus.be.node.hot;

import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.file.DeleteFile;
import io.tagus.be.api.file.SegmentFile;
import io.tagus.be.api.file.TabletFiles;
import io.tagus.be.api.query.DuckDbSql;
import io.tagus.be.node.duck.Sql;
import io.tagus.be.node.duck.Task;
import io.tagus.be.node.scan.FileColumn;
import io.tagus.be.node.scan.ParquetSql;
import io.tagus.be.node.scan.ScanSql;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Segments of one table, as one native table in a DuckDB file of its own. Beside the files' columns, a row has the number
 * of its segment, its position there, and the generation that found it deleted. One thread changes it, while any read.
 */
final class Copy {
    private static final int ALIVE = Integer.MAX_VALUE;
    /** Until they are saved, changes are uncompressed and in memory. Saving rewrites every row group that they touch. */
    private static final long ROWS_WORTH_SAVING = 50_000;

    private final Path file;
    private final String name;
    private final String table;
    private final ParquetSql parquet;
    private final Set<Map.Entry<String, String>> typedColumns = new HashSet<>();
    private volatile Holdings holdings = Holdings.NONE;
    private long unsavedRows;

    Copy(Path folder, long serial, ParquetSql parquet) {
        this.name = "_hot" + serial;
        this.file = folder.resolve(name + ".duckdb");
        this.table = name + ".main.copy";
        this.parquet = parquet;
    }

    Path file() {
        return file;
    }

    Holdings holdings() {
        return holdings;
    }

    /**
     * A FROM item like {@link ParquetSql#byName}, without the rows that were marked at that moment.
     *
     * @param placed whether it must tell each row's place in the list of segments
     */
    String liveRows(Holdings moment, List<DataFile> segments, boolean placed) {
        boolean marked =
                segments.stream().anyMatch(segment -> moment.get(segment.id()).marked() > 0);
        return rows(moment, segments, marked ? " AND died > " + moment.generation() : "", placed);
    }

    /** The same, with the marked rows too. */
    String allRows(Holdings moment, List<DataFile> segments) {
        return rows(moment, segments, "", true);
    }

    /** Segments are picked through a list: DuckDB makes a join of a long IN, and then orders the other joins badly. */
    private String rows(Holdings moment, List<DataFile> segments, String condition, boolean placed) {
        List<Integer> numbers = segments.stream()
                .map(segment -> moment.get(segment.id()).number())
                .toList();
        int first = Collections.min(numbers);
        int last = Collections.max(numbers);
        int[] places = new int[last - first + 1];
        Arrays.fill(places, -1);
        IntStream.range(0, numbers.size()).forEach(place -> places[numbers.get(place) - first] = place);
        String place = "%s[seg - %s + 1]".formatted(Arrays.toString(places), first);
        return "(%sFROM %s WHERE seg <= %s%s%s%s)"
                .formatted(
                        placed ? "SELECT *, %s AS %s ".formatted(place, ParquetSql.FILE_COLUMN) : "",
                        table,
                        last,
                        first > 0 ? " AND seg >= " + first : "",
                        numbers.size() < places.length ? " AND " + place + " >= 0" : "",
                        condition);
    }

    /**
     * Adds the segments and applies the delete files that it lacks.
     *
     * @return false, with nothing done, if the new segments have a column that the copy has not, or has with another type
     */
    boolean catchUp(Task task, List<TabletFiles> tablets) {
        List<DataFile> segments = tablets.stream()
                .flatMap(tablet -> tablet.segments().stream())
                .filter(segment -> !holdings.holds(segment))
                .map(SegmentFile::file)
                .distinct()
                .toList();
        if (!segments.isEmpty() && !add(task, segments)) {
            return false;
        }
        Holdings next = holdings.withSegmentsOf(tablets);
        List<DeleteFile> deletes = tablets.stream()
                .flatMap(tablet -> tablet.deletes().stream())
                .filter(next::lacks)
                .toList();
        if (!deletes.isEmpty()) {
            next = next.withMarks(deletes, mark(task, next, deletes));
        }
        boolean first = holdings.segments().isEmpty();
        holdings = next;
        unsavedRows += Stream.concat(segments.stream(), deletes.stream().map(DeleteFile::file))
                .mapToLong(DataFile::rows)
                .sum();
        if (first || unsavedRows >= ROWS_WORTH_SAVING) {
            save(task);
        }
        return true;
    }

    /** DuckDB refuses while a scan that began before a row was marked still runs. The next change then tries again. */
    private void save(Task task) {
        try {
            task.run("CHECKPOINT " + name);
            unsavedRows = 0;
        } catch (TagusException e) {
            if (e.code() != ErrorCode.INTERNAL) {
                throw e;
            }
        }
    }

    private boolean add(Task task, List<DataFile> segments) {
        String files = parquet.rechecked(segments);
        List<Map.Entry<String, String>> columns =
                task.list("DESCRIBE FROM " + files, row -> Map.entry(row.getString(1), row.getString(2)));
        String rows = "SELECT *, CAST(%s + %s AS INTEGER) AS seg, %s, %s AS died FROM %s"
                .formatted(ParquetSql.FILE, holdings.segments().size(), ParquetSql.ROW, ALIVE, files);
        if (holdings.segments().isEmpty()) {
            create(task, columns, rows);
        } else if (!typedColumns.containsAll(columns)) {
            return false;
        }
        task.run("INSERT INTO %s BY NAME %s".formatted(table, rows));
        return true;
    }

    /** Only merged segments store their rows' TSO and LSN, and one may come later. */
    private void create(Task task, List<Map.Entry<String, String>> columns, String rows) {
        String stamps = "SELECT CAST(NULL AS BIGINT) AS %s, CAST(NULL AS BIGINT) AS %s"
                .formatted(FileColumn.TSO.name(), FileColumn.LSN.name());
        task.run("ATTACH %s AS %s (TYPE duckdb, RECOVERY_MODE no_wal_writes, STORAGE_VERSION 'latest')"
                .formatted(Sql.path(file), name));
        task.run("CREATE TABLE %s AS FROM (%s UNION ALL BY NAME %s) LIMIT 0".formatted(table, rows, stamps));
        typedColumns.addAll(columns);
        typedColumns.add(Map.entry(FileColumn.TSO.name(), "BIGINT"));
        typedColumns.add(Map.entry(FileColumn.LSN.name(), "BIGINT"));
    }

    /** A row keeps its first mark. Compaction names it again, in a file that replaces the earlier ones. */
    private List<Holdings.Marks> mark(Task task, Holdings held, List<DeleteFile> deletes) {
        List<DataFile> files = deletes.stream().map(DeleteFile::file).toList();
        parquet.rechecked(files);
        List<String> targets = deletes.stream()
                .flatMap(delete -> delete.segmentIds().stream())
                .distinct()
                .filter(held.segments()::containsKey)
                .toList();
        String gone = task.keep("""
                SELECT place, seg, %1$s, died FROM (%2$s) gone
                JOIN (SELECT unnest([%3$s]) AS id, unnest([%4$s]) AS seg) ON id = c0
                JOIN (SELECT seg, %1$s, died FROM %5$s) USING (seg) WHERE %1$s = c1
                """.formatted(
                        ParquetSql.ROW,
                        new ScanSql(parquet).columnsAndPlace(files, FileColumn.OF_DELETES),
                        Sql.list(targets, DuckDbSql::text),
                        Sql.list(targets, id -> Integer.toString(held.get(id).number())),
                        table));
        task.run(
                "UPDATE %s held SET died = %s FROM %s gone WHERE gone.died = %s AND held.seg = gone.seg AND held.%5$s = gone.%5$s"
                        .formatted(table, held.generation() + 1, gone, ALIVE, ParquetSql.ROW));
        return task.list(
                "SELECT place, seg, count(*), count(*) FILTER (died = %s) FROM %s GROUP BY place, seg"
                        .formatted(ALIVE, gone),
                row -> new Holdings.Marks(
                        files.get(row.getInt(1)).id(), row.getInt(2), row.getLong(3), row.getLong(4)));
    }

    /** Nothing may be reading it. */
    void detach(Task task) {
        task.run("DETACH DATABASE IF EXISTS " + name);
    }
}
