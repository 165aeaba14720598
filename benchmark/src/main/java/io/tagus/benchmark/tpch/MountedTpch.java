package io.tagus.benchmark.tpch;

import io.tagus.be.api.repository.ObjectKeys;
import io.tagus.benchmark.server.ServerProcess;
import io.tagus.benchmark.support.Answer;
import io.tagus.benchmark.support.Jdbc;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A running server with TPC-H twice: on local replicas, and mounted from a snapshot on one search node. */
final class MountedTpch implements AutoCloseable {
    private static final String DATABASE = "mounted";
    private static final String REPOSITORY = "archive";
    private static final int POLL_MILLIS = 50;

    private final Path folder;
    private final ServerProcess server;

    /** @param cacheMegabytes 0 for the default */
    MountedTpch(Path folder, Path log, long cacheMegabytes) throws IOException, InterruptedException {
        this.folder = folder;
        this.server = new ServerProcess(
                folder,
                log,
                "%s=1,%s=1".formatted(Loaders.OTHER_GROUP, Loaders.READER_GROUP),
                "--set=hot_cache_size_mb=0",
                "--search-nodes=" + Loaders.READER_GROUP + "=1",
                "--set=file_cache_size_mb=" + cacheMegabytes);
    }

    /**
     * Loads, backs up and mounts. The snapshot's files are away while it is mounted, so they cannot be read. Returns the size
     * of everything else in the repository and of whatever the cache fetched, of the snapshot's size.
     */
    SnapshotsReport.Share prepare(TpchData data, List<TpchQuery> queries)
            throws SQLException, IOException, InterruptedException {
        String tables = TpchData.tables().stream().map(TpchTable::getTableName).collect(Collectors.joining(", "));
        try (Connection root = server.connect("root", "")) {
            Loaders.loadTagus(root, data, queries);
        }
        try (Connection root = server.connect("root", "");
                Statement sql = root.createStatement()) {
            sql.execute("CREATE REPOSITORY %s WITH LOCAL ON LOCATION '%1$s'".formatted(REPOSITORY));
            sql.execute("BACKUP SNAPSHOT %s.whole TO %s ON (%s)".formatted(Loaders.DATABASE, REPOSITORY, tables));
            awaitJob(root, "SHOW BACKUP FROM " + Loaders.DATABASE);
            long snapshotBytes = bytesIn(repository());

            Path away = Files.move(repository().resolve(ObjectKeys.DATA), folder.resolve("away"));
            sql.execute("CREATE DATABASE " + DATABASE);
            sql.execute("""
                    RESTORE SNAPSHOT %s.whole FROM %s
                    PROPERTIES ("storage_type" = "remote_snapshot", "replication_allocation" = "tag.location.%s: 1")
                    """.formatted(DATABASE, REPOSITORY, Loaders.READER_GROUP));
            awaitJob(root, "SHOW RESTORE FROM " + DATABASE);
            long read = bytesIn(repository()) + fetchedBytes();
            Files.move(away, repository().resolve(ObjectKeys.DATA));

            sql.execute("GRANT SELECT_PRIV ON %s.* TO '%s'".formatted(DATABASE, Loaders.READER));
            sql.execute("USE " + DATABASE);
            Loaders.setUp(sql, queries);
            return new SnapshotsReport.Share(read, snapshotBytes);
        }
    }

    Connection local() throws SQLException {
        return reader(Loaders.DATABASE);
    }

    Connection mounted() throws SQLException {
        return reader(DATABASE);
    }

    long fetchedBytes() throws SQLException {
        try (Connection root = server.connect("root", "")) {
            return Jdbc.number(root, "SELECT SUM(FETCHED_BYTES) FROM information_schema.file_cache");
        }
    }

    /** Deletes the cache's files, footers included. The search node finds that they are gone, and fetches again. */
    void emptyCache() throws IOException {
        for (Path file : filesIn(folder.resolve("backends"))) {
            if (file.getName(file.getNameCount() - 2).toString().equals("cache")) {
                Files.delete(file);
            }
        }
    }

    /** The size of some of lineitem's columns in the snapshot, as DuckDB reads it from the footers. */
    long lineItemBytes(Set<String> columns) throws SQLException {
        List<String> all = TpchTable.LINE_ITEM.getColumns().stream()
                .map(TpchColumn::getColumnName)
                .toList();
        String places = columns.stream()
                .map(column -> Integer.toString(all.indexOf(column)))
                .collect(Collectors.joining(", "));
        // No other table has a 16th column.
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
            return Jdbc.number(duckDb, """
                    WITH chunks AS (FROM parquet_metadata(%s))
                    SELECT sum(total_compressed_size) FROM chunks
                    WHERE column_id IN (%s) AND file_name IN (SELECT file_name FROM chunks WHERE path_in_schema = 'f16')
                    """.formatted(
                            Loaders.quoted(repository().resolve(ObjectKeys.DATA).resolve("*")), places));
        }
    }

    private Path repository() {
        return folder.resolve("repositories").resolve(REPOSITORY);
    }

    private Connection reader(String database) throws SQLException {
        Connection reader = server.connect(Loaders.READER, Loaders.READER_PASSWORD);
        reader.setCatalog(database);
        return reader;
    }

    private static void awaitJob(Connection root, String show) throws SQLException, InterruptedException {
        while (true) {
            Answer jobs = Answer.of(root, show);
            Object state = jobs.rows().get(0).get(jobs.columns().indexOf("State"));
            if (state.equals("FINISHED")) {
                return;
            }
            if (state.equals("CANCELLED")) {
                throw new SQLException("The job failed: " + jobs.rows().get(0));
            }
            Thread.sleep(POLL_MILLIS);
        }
    }

    private static long bytesIn(Path tree) throws IOException {
        return filesIn(tree).stream().mapToLong(file -> file.toFile().length()).sum();
    }

    private static List<Path> filesIn(Path tree) throws IOException {
        try (Stream<Path> paths = Files.walk(tree)) {
            return paths.filter(Files::isRegularFile).toList();
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
