package io.tagus.benchmark.tpch;

import io.tagus.benchmark.support.Jdbc;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchTable;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Creates and fills the tables in each engine. */
public final class Loaders {
    public static final String DATABASE = "tpch";
    static final String READER = "analyst";
    static final String READER_PASSWORD = "Benchmark_1";
    static final String READER_GROUP = "offline";
    static final String OTHER_GROUP = "online";

    private static final Set<String> LARGE_TABLES = Set.of("lineitem", "orders");
    private static final Set<String> SECOND_KEYS = Set.of("l_linenumber", "ps_suppkey");
    private static final int LARGE_TABLE_BUCKETS = 8;

    private Loaders() {}

    /** Gives every table a replica in each group, sorted and hashed by its first column, and creates the reader. */
    static void loadTagus(Connection root, TpchData data, List<TpchQuery> queries) throws SQLException {
        createDatabase(root);
        try (Statement sql = root.createStatement()) {
            for (TpchTable<?> table : TpchData.tables()) {
                String name = table.getTableName();
                sql.execute("""
                        CREATE TABLE %s (%s) DUPLICATE KEY (%s) DISTRIBUTED BY HASH (%3$s) BUCKETS %s
                        PROPERTIES ("replication_allocation" = "tag.location.%s: 1, tag.location.%s: 1")
                        """.formatted(
                                name,
                                TpchData.columns(table),
                                table.getColumns().get(0).getColumnName(),
                                LARGE_TABLES.contains(name) ? LARGE_TABLE_BUCKETS : 1,
                                OTHER_GROUP,
                                READER_GROUP));
                sql.execute(loadData(data, table));
            }
            setUp(sql, queries);
            sql.execute("CREATE USER '%s' IDENTIFIED BY '%s'".formatted(READER, READER_PASSWORD));
            sql.execute("GRANT SELECT_PRIV ON %s.* TO '%s'".formatted(DATABASE, READER));
            sql.execute("SET PROPERTY FOR '%s' 'resource_tags.location' = '%s'".formatted(READER, READER_GROUP));
        }
    }

    /** Gives every table its primary key as a unique key, and a changelog with before images. */
    public static void loadWithChangelogs(Connection root, TpchData data, List<TpchQuery> queries) throws SQLException {
        createDatabase(root);
        try (Statement sql = root.createStatement()) {
            for (TpchTable<?> table : TpchData.tables()) {
                List<TpchColumn<?>> columns = keysFirst(table);
                String first = columns.get(0).getColumnName();
                String second = columns.get(1).getColumnName();
                sql.execute("""
                        CREATE TABLE %s (%s) UNIQUE KEY (%s) DISTRIBUTED BY HASH (%s) BUCKETS %s
                        PROPERTIES ("changelog.enable" = "true", "changelog.need_historical_value" = "true")
                        """.formatted(
                                table.getTableName(),
                                TpchData.columns(columns),
                                SECOND_KEYS.contains(second) ? first + ", " + second : first,
                                first,
                                LARGE_TABLES.contains(table.getTableName()) ? LARGE_TABLE_BUCKETS : 1));
                sql.execute(loadData(data, table));
            }
            setUp(sql, queries);
        }
    }

    /** The order of the columns in a table with a unique key. */
    public static List<TpchColumn<?>> keysFirst(TpchTable<?> table) {
        List<TpchColumn<?>> columns = new ArrayList<>(table.getColumns());
        columns.sort(Comparator.comparing(
                column -> !column.equals(table.getColumns().get(0)) && !SECOND_KEYS.contains(column.getColumnName())));
        return columns;
    }

    /** Native tables, checkpointed so that they are compressed as a database on disk would be. */
    public static void loadDuckDb(Connection duckDb, TpchData data, List<TpchQuery> queries) throws SQLException {
        try (Statement sql = duckDb.createStatement()) {
            for (TpchTable<?> table : TpchData.tables()) {
                sql.execute("CREATE TABLE %s (%s)".formatted(table.getTableName(), TpchData.columns(table)));
                sql.execute(copy(data, table));
            }
            setUp(sql, queries);
            sql.execute("CHECKPOINT");
        }
    }

    private static void createDatabase(Connection root) throws SQLException {
        Jdbc.execute(root, "CREATE DATABASE IF NOT EXISTS " + DATABASE);
        root.setCatalog(DATABASE);
    }

    /** DuckDB's statement for loading a table. */
    public static String copy(TpchData data, TpchTable<?> table) {
        return "COPY %s FROM %s (FORMAT csv, DELIMITER '|', HEADER false, AUTO_DETECT false)"
                .formatted(table.getTableName(), quoted(data.file(table)));
    }

    /** Tagus's. */
    public static String loadData(TpchData data, TpchTable<?> table) {
        return "LOAD DATA LOCAL INFILE %s INTO TABLE %s COLUMNS TERMINATED BY '|' (%s)"
                .formatted(
                        quoted(data.file(table)).replace("\\", "\\\\"),
                        table.getTableName(),
                        table.getColumns().stream()
                                .map(TpchColumn::getColumnName)
                                .collect(Collectors.joining(", ")));
    }

    static void setUp(Statement sql, List<TpchQuery> queries) throws SQLException {
        for (TpchQuery query : queries) {
            for (String statement : query.setup()) {
                sql.execute(statement);
            }
        }
    }

    public static String quoted(Path path) {
        return "'" + path.toString().replace("'", "''") + "'";
    }
}
