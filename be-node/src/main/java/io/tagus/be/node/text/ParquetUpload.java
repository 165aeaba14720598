package io.tagus.be.node.text;

import io.tagus.be.api.query.UploadedColumn;
import io.tagus.be.api.write.Tally;
import io.tagus.be.node.duck.Sql;
import io.tagus.be.node.duck.Task;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.common.type.ColumnType;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A client's Parquet file. Its columns are addressed by place, so their names never become SQL. */
public final class ParquetUpload {
    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+),(\\d+)\\)");

    /** Failures of DuckDB that are no fault of the file. */
    private static final Pattern NOT_THE_FILE =
            Pattern.compile("(?i)Out of Memory Error|INTERRUPT Error|No space left on device");

    /** A node of the file's schema, which lists its tree depth first. */
    private record Element(String name, int children, ParquetText.Leaf leaf) {}

    private record Column(String name, String type, List<ParquetText.Leaf> leaves) {}

    private final Task task;
    private final Path path;
    private final List<Column> columns = new ArrayList<>();

    private ParquetUpload(Task task, Path path) {
        this.task = task;
        this.path = path;
    }

    public static ParquetUpload open(Task task, Path path) {
        ParquetUpload upload = new ParquetUpload(task, path);
        upload.readSchema();
        return upload;
    }

    public List<UploadedColumn> columns() {
        return columns.stream()
                .map(column -> new UploadedColumn(column.name(), exactType(column.type())))
                .toList();
    }

    /** Reads the whole file first, into a table that can spill, so that damage is told from a failure of the backend. */
    String select(List<Integer> places, ZoneId zone, RecordCounts counts) {
        checkPages();
        String values = Sql.list(places.size(), i -> "#%s AS p%s".formatted(places.get(i) + 1, i));
        String texts = Sql.list(places.size(), i -> text(columns.get(places.get(i)), "p" + i, zone) + " AS c" + i);
        String fields = Sql.columns(places.size());
        String firstUnreadable = IntStream.range(0, places.size())
                .mapToObj(i -> "WHEN p%1$s IS NOT NULL AND c%1$s IS NULL THEN %2$s".formatted(i, places.get(i)))
                .collect(Collectors.joining(" ", "CASE ", " END"));
        String table = task.newTableName();
        read(
                "CREATE TEMP TABLE %s AS SELECT %s, %s AS unreadable FROM (SELECT *, %s FROM (SELECT %s FROM %s))"
                        .formatted(table, fields, firstUnreadable, texts, values, rows()),
                row -> true);
        counts.read(task.count(table));
        rejectUnreadable(table, counts);
        return "SELECT %s, rowid + 1 AS c%s FROM %s WHERE unreadable IS NULL".formatted(fields, places.size(), table);
    }

    private static String text(Column column, String value, ZoneId zone) {
        return new ParquetText(column.name(), column.leaves(), zone).of(value, DuckType.parse(column.type()));
    }

    private void rejectUnreadable(String table, RecordCounts counts) {
        String faulty = table + " WHERE unreadable IS NOT NULL";
        List<Map.Entry<Long, Integer>> first = task.list(
                "SELECT rowid + 1, unreadable FROM %s ORDER BY 1 LIMIT %s".formatted(faulty, Tally.MOST_REASONS),
                row -> Map.entry(row.getLong(1), row.getInt(2)));
        for (Map.Entry<Long, Integer> row : first) {
            counts.reject(
                    row.getKey(),
                    ErrorCode.BAD_VALUE.error(
                            "Cannot load row %s: column '%s' of the Parquet file has bytes that are not UTF-8. "
                                    + "Write them as hex or Base64, or leave the column out of the header columns.",
                            row.getKey(), columns.get(row.getValue()).name()));
        }
        counts.rejected(task.count(faulty) - first.size(), List.of());
    }

    private void readSchema() {
        List<String> types = read("DESCRIBE FROM " + rows(), row -> row.getString("column_type"));
        Iterator<Element> elements = read(
                        "SELECT name, num_children, type = 'INT96', precision FROM parquet_schema(%s) OFFSET 1"
                                .formatted(Sql.path(path)),
                        row -> new Element(
                                row.getString(1),
                                row.getInt(2),
                                new ParquetText.Leaf(row.getBoolean(3), row.getInt(4))))
                .iterator();
        for (String type : types) {
            Element top = elements.next();
            List<ParquetText.Leaf> leaves = new ArrayList<>();
            addLeaves(top, elements, leaves);
            columns.add(new Column(top.name(), type, leaves));
        }
    }

    private static void addLeaves(Element element, Iterator<Element> rest, List<ParquetText.Leaf> leaves) {
        if (element.children() == 0) {
            leaves.add(element.leaf());
        }
        for (int i = 0; i < element.children(); i++) {
            addLeaves(rest.next(), rest, leaves);
        }
    }

    private void checkPages() {
        List<PageChecksums.Chunk> chunks = read(
                """
                SELECT path_in_schema, coalesce(nullif(dictionary_page_offset, 0), data_page_offset), total_compressed_size
                FROM parquet_metadata(%s) WHERE num_values > 0""".formatted(Sql.path(path)),
                row -> new PageChecksums.Chunk(row.getString(1), row.getLong(2), row.getLong(3)));
        try (FileChannel file = FileChannel.open(path)) {
            for (PageChecksums.Chunk chunk : chunks) {
                task.checkCancelled();
                if (!PageChecksums.hold(file, chunk)) {
                    throw ErrorCode.BAD_VALUE.error(
                            "The Parquet file is damaged: a page of column '%s' fails its checksum. Write or copy the file again.",
                            chunk.column());
                }
            }
        } catch (IOException | IllegalArgumentException e) {
            throw damaged(e, "a page has no valid header");
        }
    }

    private String rows() {
        return "read_parquet(%s, hive_partitioning = false)".formatted(Sql.path(path));
    }

    /** Like {@link Task#list}, which would blame the backend for a file that cannot be read. */
    private <T> List<T> read(String sql, Task.RowMapper<T> mapper) {
        return task.call(connection -> {
            List<T> rows = new ArrayList<>();
            try (Statement statement = connection.createStatement()) {
                if (statement.execute(sql)) {
                    ResultSet result = statement.getResultSet();
                    while (result.next()) {
                        rows.add(mapper.map(result));
                    }
                }
                return rows;
            } catch (SQLException e) {
                String message = String.valueOf(e.getMessage());
                if (NOT_THE_FILE.matcher(message).find()) {
                    throw e;
                }
                throw damaged(e, cause(message));
            }
        });
    }

    private String cause(String message) {
        if (message.contains("No magic bytes") || message.contains("too small")) {
            return "it does not end as Parquet does, so it is of another format or cut short";
        }
        return message.lines()
                .filter(line -> !line.contains("unsuccessful or closed"))
                .findFirst()
                .orElse("")
                .replaceAll("^.*?Error: |[.! ]+$", "")
                .replaceAll(" ?['\"]?" + Pattern.quote(path.toString()) + "['\"]?", "");
    }

    private static TagusException damaged(Exception failure, String cause) {
        return ErrorCode.BAD_VALUE.causedBy(
                failure, "The file is not valid Parquet: %s. Check the file, and the header format.", cause);
    }

    private static ColumnType exactType(String type) {
        Matcher decimal = DECIMAL.matcher(type);
        if (decimal.matches()) {
            return ColumnType.decimal(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)));
        }
        return switch (type) {
            case "BOOLEAN", "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "UTINYINT", "USMALLINT", "UINTEGER" ->
                ColumnType.BIGINT;
            case "UBIGINT" -> ColumnType.decimal(20, 0);
            case "FLOAT", "DOUBLE" -> ColumnType.DOUBLE;
            default -> ColumnType.STRING;
        };
    }
}
