package io.tagus.benchmark.tpch;

import io.tagus.benchmark.support.Scratch;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code benchmark/run tpch}. */
@Command(
        name = "tpch",
        description = "Runs the 22 TPC-H queries on Tagus and on embedded DuckDB, and compares answers and times. "
                + "Exits with 1 if an answer differs.",
        mixinStandardHelpOptions = true,
        showDefaultValues = true)
public final class TpchCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Option(names = "--scale", description = "The scale factor; 1 is 6 million line items.")
    private double scale = 1;

    @Option(names = "--runs", description = "Timed runs of each query, after its first.")
    private int runs = 5;

    @Option(names = "--backends-per-group", description = "Backends in each of the two resource groups.")
    private int backendsPerGroup = 1;

    @Option(names = "--work-dir", description = "Where generated data is kept, and the databases are made.")
    private Path workFolder = Scratch.TARGET.resolve("tpch");

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException {
        if (!(scale > 0) || runs < 1 || backendsPerGroup < 1) {
            throw new ParameterException(
                    spec.commandLine(), "--scale, --runs and --backends-per-group must be above 0");
        }
        PrintWriter progress = spec.commandLine().getErr();
        Report report = new TpchBenchmark(workFolder, scale, runs, backendsPerGroup, progress::println).run();
        report.lines().forEach(spec.commandLine().getOut()::println);
        return report.faults().isEmpty() ? 0 : 1;
    }
}
