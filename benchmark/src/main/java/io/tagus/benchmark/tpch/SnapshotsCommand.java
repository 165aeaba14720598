package io.tagus.benchmark.tpch;

import io.tagus.benchmark.support.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code benchmark/run snapshots}. */
@Command(
        name = "snapshots",
        description =
                "Runs the 22 TPC-H queries on a mounted snapshot, cold, warm and with a small cache, and on local replicas. "
                        + "Exits with 1 if an answer differs.",
        mixinStandardHelpOptions = true,
        showDefaultValues = true)
public final class SnapshotsCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Option(names = "--scale", description = "The scale factor; 1 is 6 million line items.")
    private double scale = 1;

    @Option(names = "--runs", description = "Timed runs of each query, with each state of the cache.")
    private int runs = 5;

    @Option(names = "--work-dir", description = "Where generated data is kept, and the database is made.")
    private Path workFolder = Scratch.TARGET.resolve("tpch");

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException {
        if (!(scale > 0) || runs < 1) {
            throw new ParameterException(spec.commandLine(), "--scale and --runs must be above 0");
        }
        SnapshotsReport report = new SnapshotsBenchmark(
                        workFolder, scale, runs, spec.commandLine().getErr()::println)
                .run();
        report.lines().forEach(spec.commandLine().getOut()::println);
        return report.faults().isEmpty() ? 0 : 1;
    }
}
