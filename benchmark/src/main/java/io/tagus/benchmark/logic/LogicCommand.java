package io.tagus.benchmark.logic;

import io.tagus.benchmark.support.Scratch;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code benchmark/run logic}. */
@Command(
        name = "logic",
        description =
                "Runs queries from every folder of sql-logic-test, counts those that fail, and lists them in faults.txt.",
        mixinStandardHelpOptions = true,
        showDefaultValues = true)
public final class LogicCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Option(names = "--per-folder", description = "The most queries to run from each folder.")
    private int perFolder = 3400;

    @Option(names = "--folders", description = "A regular expression for the folders' names.")
    private String only = ".*";

    @Option(names = "--work-dir", description = "Where the database is made, and faults.txt is left.")
    private Path workFolder = Scratch.TARGET.resolve("logic");

    @Override
    public Integer call() throws IOException, InterruptedException, ExecutionException {
        List<LogicBenchmark.Outcome> outcomes = new LogicBenchmark(
                        workFolder, perFolder, only, spec.commandLine().getErr()::println)
                .run();
        List<ScriptRun.Fault> faults =
                outcomes.stream().flatMap(outcome -> outcome.faults().stream()).toList();
        Files.write(
                workFolder.resolve("faults.txt"),
                faults.stream().map(LogicCommand::describe).toList());
        long queries =
                outcomes.stream().mapToLong(LogicBenchmark.Outcome::queries).sum();
        long passed = queries
                - outcomes.stream().mapToLong(LogicBenchmark.Outcome::failed).sum();
        PrintWriter out = spec.commandLine().getOut();
        out.printf(Locale.ROOT, "%,d of %,d queries pass: %.2f%%%n", passed, queries, 100.0 * passed / queries);
        faults.stream()
                .collect(Collectors.groupingBy(LogicCommand::kind, TreeMap::new, Collectors.counting()))
                .forEach((kind, count) -> out.printf(Locale.ROOT, "%7d  %s%n", count, kind));
        return 0;
    }

    /** Errors that differ only in their names and places are of one kind. */
    private static String kind(ScriptRun.Fault fault) {
        String error = fault.error();
        return (fault.step() instanceof Step.Query ? "query: " : "statement: ")
                + (error == null
                        ? "another answer"
                        : error.replaceAll("(?s)\\B'.*?'\\B", "'...'").replaceAll("\\d+", "n"));
    }

    private static String describe(ScriptRun.Fault fault) {
        String outcome = fault.error() == null && fault.step() instanceof Step.Query query
                ? fault.answer() + " instead of " + query.expected()
                : fault.error();
        return fault.script() + "\t" + fault.step().sql().replace('\n', ' ') + "\t" + outcome;
    }
}
