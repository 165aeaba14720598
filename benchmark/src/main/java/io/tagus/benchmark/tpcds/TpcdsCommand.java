package io.tagus.benchmark.tpcds;

import io.tagus.benchmark.server.ServerProcess;
import io.tagus.benchmark.support.Answer;
import io.tagus.benchmark.support.Scratch;
import io.trino.tpcds.Table;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code benchmark/run tpcds}. */
@Command(
        name = "tpcds",
        description =
                "Runs the 99 TPC-DS queries on Tagus and on embedded DuckDB, and lists those whose answers differ.",
        mixinStandardHelpOptions = true,
        showDefaultValues = true)
public final class TpcdsCommand implements Callable<Integer> {
    private static final int QUERIES = 99;

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Option(names = "--scale", description = "The scale factor; 1 is 2.9 million store sales.")
    private double scale = 0.2;

    @Option(names = "--work-dir", description = "Where generated data is kept, and the database is made.")
    private Path workFolder = Scratch.TARGET.resolve("tpcds");

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException {
        TpcdsData data = new TpcdsData(workFolder.resolve("scale-" + scale), scale);
        data.generate();
        PrintWriter out = spec.commandLine().getOut();
        try (Scratch scratch = new Scratch(workFolder);
                ServerProcess server =
                        new ServerProcess(scratch.folder(), workFolder.resolve("server.log"), "default=1");
                Connection tagus = server.connect("root", "");
                Connection duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
            load(tagus, duckDb, data);
            int equal = 0;
            int withRows = 0;
            for (int number = 1; number <= QUERIES; number++) {
                try {
                    withRows += compare(number, tagus, duckDb) > 0 ? 1 : 0;
                    equal++;
                } catch (SQLException e) {
                    out.printf("Q%s: %s%n", number, e.getMessage());
                }
            }
            out.printf(
                    "%s of %s queries give DuckDB's answers, and %s of those have rows.%n", equal, QUERIES, withRows);
        }
        return 0;
    }

    private static void load(Connection tagus, Connection duckDb, TpcdsData data) throws SQLException {
        try (Statement ours = tagus.createStatement();
                Statement theirs = duckDb.createStatement()) {
            ours.execute("CREATE DATABASE tpcds");
            ours.execute("USE tpcds");
            theirs.execute("SET default_null_order = 'NULLS_FIRST_ON_ASC_LAST_ON_DESC'");
            for (Table table : TpcdsData.tables()) {
                String create = "CREATE TABLE %s (%s)".formatted(table.getName(), TpcdsData.columns(table));
                String file = data.file(table).toString().replace("'", "''");
                ours.execute(create + " DISTRIBUTED BY RANDOM BUCKETS 1");
                ours.execute("LOAD DATA LOCAL INFILE '%s' INTO TABLE %s COLUMNS TERMINATED BY '|'"
                        .formatted(file, table.getName()));
                theirs.execute(create);
                theirs.execute(
                        "COPY %s FROM '%s' (FORMAT csv, DELIMITER '|', NULL '%s', HEADER false, AUTO_DETECT false)"
                                .formatted(table.getName(), file, TpcdsData.NULL));
            }
        }
    }

    /** Four queries have two parts, which must both agree. Returns how many rows there were. */
    private static int compare(int number, Connection tagus, Connection duckDb) throws IOException, SQLException {
        List<Path> parts = Stream.of("", "a", "b")
                .map(part -> Scratch.TARGET.resolve("queries/tpcds/q" + number + part + ".sql"))
                .filter(Files::exists)
                .toList();
        if (parts.isEmpty()) {
            throw new IOException("The build has not unpacked the text of query " + number);
        }
        int rows = 0;
        for (Path part : parts) {
            String sql = portable(Files.readString(part));
            Answer expected = Answer.of(duckDb, sql.replace('`', '"'));
            Optional<String> difference = Answer.of(tagus, sql).differenceFrom(expected, List.of());
            if (difference.isPresent()) {
                throw new SQLException(difference.get());
            }
            rows += expected.rows().size();
        }
        return rows;
    }

    /** Both engines get these edits: a plural unit, a reserved alias in Q90, and a column that the generator names otherwise. */
    private static String portable(String sql) {
        return sql.replaceAll("(?i)(interval \\d+ day)s", "$1")
                .replace(") at,", ") `at`,")
                .replaceAll("\\bc_last_review_date\\b", "c_last_review_date_sk");
    }
}
