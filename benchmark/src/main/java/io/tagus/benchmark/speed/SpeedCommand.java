package io.tagus.benchmark.speed;

import io.tagus.benchmark.support.Scratch;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code benchmark/run speed}. */
@Command(
        name = "speed",
        description = "Starts DuckDB, PostgreSQL and MariaDB beside Tagus, runs each workload on them in turns, "
                + "and prints a table of ratios. Fails if an answer is wrong.",
        mixinStandardHelpOptions = true,
        showDefaultValues = true)
public final class SpeedCommand implements Callable<Integer> {
    /** In the order that they run. */
    enum Workload {
        TPCH,
        UNCACHED,
        RESULT,
        LOOKUP,
        ROW_STORES,
        LOAD,
        SELECT_ONE,
        INSERTS,
        VIEW,
        TABLETS,
        KEEP_ALIVE,
        START,
        LARGE,
        UPSERTED
    }

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Option(names = "--only", split = ",", description = "Some of ${COMPLETION-CANDIDATES}.")
    private Set<Workload> only = EnumSet.noneOf(Workload.class);

    @Option(names = "--scale", description = "Multiplies every number of rows; 1 is 6 million line items.")
    private double scale = 1;

    @Option(names = "--runs", description = "Timed rounds, after the first.")
    private int runs = 5;

    @Option(names = "--seconds", description = "How long a rate is measured in each round.")
    private double seconds = 2;

    @Option(names = "--warm-seconds", description = "How long Tagus does lookups, or SELECT 1, before they are timed.")
    private double warmSeconds = 30;

    @Option(names = "--steady-seconds", description = "How long inserts go on, to see whether they slow down.")
    private double steadySeconds = 600;

    @Option(names = "--work-dir", description = "Where generated data is kept, and the databases are made.")
    private Path workFolder = Scratch.TARGET.resolve("tpch");

    @Override
    public Integer call() throws Exception {
        if (!(scale > 0) || runs < 1 || !(seconds > 0) || !(steadySeconds > 0)) {
            throw new ParameterException(
                    spec.commandLine(), "--scale, --runs, --seconds and --steady-seconds must be above 0");
        }
        PrintWriter out = spec.commandLine().getOut();
        List<String> notes = new ArrayList<>();
        out.println(Figure.HEADER);
        try (Scratch scratch = new Scratch(workFolder)) {
            Bench bench = new Bench(
                    workFolder,
                    scratch.folder().toAbsolutePath(),
                    scale,
                    runs,
                    Duration.ofMillis((long) (seconds * 1000)),
                    Duration.ofMillis((long) (warmSeconds * 1000)),
                    Duration.ofMillis((long) (steadySeconds * 1000)),
                    figure -> out.println(figure.line()),
                    notes::add);
            try (Peers peers = new Peers(bench)) {
                for (Workload workload : only.isEmpty() ? EnumSet.allOf(Workload.class) : EnumSet.copyOf(only)) {
                    run(workload, bench, peers);
                }
            }
        } finally {
            notes.forEach(note -> out.println("\n" + note));
        }
        return 0;
    }

    private static void run(Workload workload, Bench bench, Peers peers) throws Exception {
        switch (workload) {
            case TPCH -> new QueryWorkloads(bench, peers).againstDuckDb();
            case UNCACHED -> new QueryWorkloads(bench, peers).withoutTheCache();
            case RESULT -> new ProtocolWorkloads(bench, peers).largeResult();
            case LOOKUP -> new ProtocolWorkloads(bench, peers).lookUp();
            case ROW_STORES -> new QueryWorkloads(bench, peers).againstRowStores();
            case UPSERTED -> new QueryWorkloads(bench, peers).afterUpserts();
            case LOAD -> new WriteWorkloads(bench, peers).load();
            case SELECT_ONE -> new ProtocolWorkloads(bench, peers).selectOne();
            case INSERTS -> new WriteWorkloads(bench, peers).insert();
            case VIEW -> new ViewWorkload(bench).run();
            case TABLETS -> new CatalogWorkloads(bench).manyTablets();
            case KEEP_ALIVE -> new CatalogWorkloads(bench).keepAlive();
            case START -> new CatalogWorkloads(bench).start();
            case LARGE -> new LargeWorkload(bench, peers).run();
        }
    }
}
