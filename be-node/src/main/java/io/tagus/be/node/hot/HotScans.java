package io.tagus.be.node.hot;

import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.file.DeleteFile;
import io.tagus.be.api.file.Field;
import io.tagus.be.api.file.TabletFiles;
import io.tagus.be.api.query.DuckDbSql;
import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.Input;
import io.tagus.be.node.duck.Sql;
import io.tagus.be.node.duck.Task;
import io.tagus.be.node.scan.ScanSql;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The SELECT for a scan, which takes from the hot cache the segments that it can serve, and the rest from their files. */
public record HotScans(HotCache cache) {
    /** @param fragment that it is an input of */
    public String liveRows(Task task, Input.Scan scan, Fragment fragment, ScanSql files) {
        // Only a copy tells DuckDB how many distinct values a column has, and those of a small table can decide a
        // join's order.
        long largest = fragment.inputs().values().stream()
                .mapToLong(input -> input instanceof Input.Scan other ? HotCache.rows(other.tablets()) : 0)
                .max()
                .orElse(0);
        return cache.open(task, scan, largest)
                .map(copy -> liveRows(copy, scan, fragment.inputs().size() == 1, files))
                .orElseGet(() -> files.liveRows(scan));
    }

    /** A lookup reads a copy that is there, but earns its table none. */
    public String row(Task task, Input.Keyed keyed, Fragment fragment, ScanSql files) {
        Input.Scan scan = keyed.scan();
        int width = scan.fields().size();
        List<Field> fields =
                Stream.concat(scan.fields().stream(), keyed.key().stream()).toList();
        return "SELECT %s FROM (%s) WHERE %s"
                .formatted(
                        Sql.columns(width),
                        liveRows(
                                task,
                                new Input.Scan(fields, scan.tablets(), scan.writtenBy(), scan.tableId()),
                                fragment,
                                files),
                        IntStream.range(0, keyed.key().size())
                                .mapToObj(i -> "c%s = %s"
                                        .formatted(
                                                width + i,
                                                DuckDbSql.literal(
                                                        keyed.values().get(i),
                                                        keyed.key().get(i).type())))
                                .collect(Collectors.joining(" AND ")));
    }

    /** Takes the rows that were deleted from a copy, if one has all of their segments. */
    public String changes(Task task, Input.Changes changes, ScanSql files) {
        return files.changes(
                changes,
                segments -> cache.holding(task, segments).map(copy -> copy.allRows(copy.holdings(), segments)));
    }

    /** @param alone whether nothing is joined to it. DuckDB plans a join with a UNION so badly that files alone are quicker */
    private static String liveRows(Copy copy, Input.Scan scan, boolean alone, ScanSql files) {
        Holdings moment = copy.holdings();
        Input.Scan hot = part(scan, moment, true);
        Input.Scan cold = part(scan, moment, false);
        if (isEmpty(hot) || !(alone || isEmpty(cold))) {
            return files.liveRows(scan);
        }
        String held = files.liveRows(hot, new ScanSql.Source() {
            @Override
            public String segments(List<DataFile> segments) {
                return copy.liveRows(moment, segments, true);
            }

            @Override
            public String anySegments(List<DataFile> segments) {
                return copy.liveRows(moment, segments, false);
            }

            @Override
            public String positions(List<DeleteFile> deletes) {
                return files.positions(deletes);
            }
        });
        return isEmpty(cold) ? held : held + " UNION ALL " + files.liveRows(cold);
    }

    private static Input.Scan part(Input.Scan scan, Holdings moment, boolean served) {
        return new Input.Scan(
                scan.fields(),
                scan.tablets().stream()
                        .map(tablet -> new TabletFiles(
                                tablet.tabletId(),
                                tablet.segments().stream()
                                        .filter(segment -> moment.serves(tablet, segment) == served)
                                        .toList(),
                                tablet.deletes().stream()
                                        .filter(delete -> !served || moment.lacks(delete))
                                        .toList(),
                                List.of()))
                        .toList());
    }

    private static boolean isEmpty(Input.Scan scan) {
        return scan.tablets().stream().allMatch(tablet -> tablet.segments().isEmpty());
    }
}
