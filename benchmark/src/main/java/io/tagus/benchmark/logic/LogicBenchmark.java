package io.tagus.benchmark.logic;

import io.tagus.benchmark.server.ServerProcess;
import io.tagus.benchmark.support.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/**
 * Runs the first queries of every folder of the corpus.
 *
 * @param perFolder how many. The folder's first scripts each give a share, and later ones make up for any that are short
 * @param only a regular expression for the folders' names
 */
record LogicBenchmark(Path workFolder, int perFolder, String only, Consumer<String> progress) {
    private static final int SCRIPTS_PER_FOLDER = 5;

    /** What became of one folder. */
    record Outcome(String folder, int queries, List<ScriptRun.Fault> faults) {
        long failed() {
            return faults.stream()
                    .filter(fault -> fault.step() instanceof Step.Query)
                    .count();
        }
    }

    List<Outcome> run() throws IOException, InterruptedException, ExecutionException {
        ExecutorService clients =
                Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
        try (Scratch scratch = new Scratch(workFolder);
                ServerProcess server =
                        new ServerProcess(scratch.folder(), workFolder.resolve("server.log"), "default=1")) {
            List<Callable<Outcome>> folders = new ArrayList<>();
            Corpus.folders().forEach((folder, scripts) -> {
                if (folder.matches(only)) {
                    folders.add(() -> run(server, folder, scripts));
                }
            });
            List<Outcome> outcomes = new ArrayList<>();
            for (Future<Outcome> outcome : clients.invokeAll(folders)) {
                outcomes.add(outcome.get());
            }
            return outcomes;
        } finally {
            clients.shutdownNow();
        }
    }

    private Outcome run(ServerProcess server, String folder, List<String> scripts) throws SQLException, IOException {
        int share = Math.max(1, perFolder / Math.min(SCRIPTS_PER_FOLDER, scripts.size()));
        int queries = 0;
        List<ScriptRun.Fault> faults = new ArrayList<>();
        try (Connection connection = server.connect("root", "")) {
            for (int i = 0; i < scripts.size() && queries < perFolder; i++) {
                ScriptRun run = ScriptRun.of(scripts.get(i), Math.min(share, perFolder - queries), connection);
                queries += run.queries();
                faults.addAll(run.faults());
            }
        }
        Outcome outcome = new Outcome(folder, queries, faults);
        progress.accept("%s: %s of %s failed".formatted(folder, outcome.failed(), queries));
        return outcome;
    }
}
