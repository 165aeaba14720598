package io.tagus.regression.server;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Tagus server in a JVM of its own, started from the test class path on a free loopback port. */
public final class ServerProcess implements AutoCloseable {
    private static final Pattern CONNECT_HINT = Pattern.compile(" -P ?(\\d+)\\s");
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Process process;
    private final Path output;
    private final Thread reaper;

    private ServerProcess(Process process, Path output) {
        this.process = process;
        this.output = output;
        this.reaper = new Thread(process::destroyForcibly);
        Runtime.getRuntime().addShutdownHook(reaper);
    }

    /** Returns once the server accepts clients. Starting again in the same folder finds the same data. */
    public static ServerProcess start(Path folder, String... flags) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-Xmx1g",
                "-XX:TieredStopAtLevel=1",
                // A killed JVM leaves DuckDB's unpacked library behind.
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                "io.tagus.fe.server.Main",
                "start",
                "--bind=127.0.0.1",
                "--port=0",
                "--data-dir=" + folder.resolve("data")));
        command.addAll(List.of(flags));
        Path output = Files.createTempFile(folder, "server", ".txt");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        ServerProcess server = new ServerProcess(process, output);
        try {
            await().atMost(PATIENCE)
                    .until(() -> !process.isAlive()
                            || CONNECT_HINT.matcher(server.output()).find());
            server.url();
            return server;
        } catch (RuntimeException e) {
            server.kill();
            throw e;
        }
    }

    public String url() {
        Matcher hint = CONNECT_HINT.matcher(output());
        if (!hint.find()) {
            throw new IllegalStateException("The server did not start:\n" + output());
        }
        return "jdbc:mysql://127.0.0.1:" + hint.group(1)
                + "/?useLocalSessionState=true&allowLoadLocalInfile=true&socketTimeout=" + PATIENCE.toMillis();
    }

    public Connection connect(String user) throws SQLException {
        return DriverManager.getConnection(url(), user, "");
    }

    /** SIGKILL: no shutdown hook runs and nothing is flushed. */
    public void kill() {
        process.destroyForcibly().onExit().join();
        Runtime.getRuntime().removeShutdownHook(reaper);
    }

    /** SIGTERM, and SIGKILL for a server that does not stop. */
    @Override
    public void close() {
        process.destroy();
        process.onExit()
                .completeOnTimeout(process, PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join();
        kill();
    }

    private String output() {
        try {
            return new String(Files.readAllBytes(output), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new IllegalStateException("Cannot read " + output, e);
        }
    }
}
