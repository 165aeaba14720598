package io.tagus.benchmark.allocator;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code benchmark/run allocator}. */
@Command(
        name = "allocator",
        description =
                "Plans the same layouts with Tagus's allocator and with OpenSearch's, and compares times and copies.",
        mixinStandardHelpOptions = true,
        showDefaultValues = true)
public final class AllocatorCommand implements Runnable {
    private static final int NODES = 200;

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Option(names = "--runs", description = "Timed runs of each case, after its first.")
    private int runs = 3;

    @Override
    public void run() {
        if (runs < 1) {
            throw new ParameterException(spec.commandLine(), "--runs must be above 0");
        }
        List<Contender> both = List.of(new TagusContender(), new OpenSearchContender());
        String columns = "%9s %8s %8s %6s".formatted("ms", "copies", "fewest", "spread");
        print("%-27s %-34s | %-34s |".formatted("", "Tagus", "OpenSearch"));
        print("%9s %5s %-11s %s | %s | times faster".formatted("replicas", "nodes", "change", columns, columns));
        measure(10_000, NODES, both);
        measure(100_000, NODES, both);
        measure(1_000_000, 1000, both.subList(0, 1));
    }

    private void measure(int replicas, int nodes, List<Contender> contenders) {
        // OpenSearch makes the first layout, so that it has nothing of its own to mend.
        Map<Integer, Shape> layouts = new HashMap<>();
        IntFunction<Shape> atRest = size -> layouts.computeIfAbsent(
                size,
                unused -> contenders.size() > 1
                        ? contenders
                                .get(1)
                                .settle(Shape.even(replicas, size).unassigned())
                                .rest()
                        : Shape.even(replicas, size));
        for (AllocatorBenchmark.Change change : AllocatorBenchmark.Change.values()) {
            Shape shape = change.of(atRest, nodes);
            List<AllocatorBenchmark.Score> scores = contenders.stream()
                    .map(contender -> new AllocatorBenchmark(runs).measure(shape, contender))
                    .toList();
            StringBuilder line = new StringBuilder(String.format(
                    Locale.ROOT,
                    "%9d %5d %-11s",
                    replicas,
                    nodes,
                    change.name().toLowerCase(Locale.ROOT).replace('_', ' ')));
            scores.forEach(score -> line.append(String.format(
                    Locale.ROOT,
                    " %9.1f %8d %8d %6d |",
                    score.millis(),
                    score.copies(),
                    score.fewest(),
                    score.spread())));
            if (scores.size() > 1) {
                line.append(String.format(
                        Locale.ROOT,
                        " %.1f",
                        scores.get(1).millis() / scores.get(0).millis()));
            }
            print(line
                    + (scores.stream().allMatch(AllocatorBenchmark.Score::finished)
                            ? ""
                            : " or more: OpenSearch was stopped"));
        }
    }

    private void print(String line) {
        spec.commandLine().getOut().println(line);
    }
}
