package io.tagus.benchmark.server;

import io.tagus.fe.server.Main;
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

/** Tagus in a process of its own, with a 1 GB heap, on a free loopback port. */
public final class ServerProcess implements AutoCloseable {
    /** The same for MariaDB. Neither encrypts, as an embedded DuckDB does not. */
    static final String DRIVER_OPTIONS =
            "allowLoadLocalInfile=true&allowPublicKeyRetrieval=true&sslMode=DISABLED&useServerPrepStmts=true";

    private static final String HEAP = "-Xmx1g";
    private static final Pattern RESIDENT = Pattern.compile("VmRSS:\\s+(\\d+) kB");
    private static final Pattern PORT = Pattern.compile("mysql -h\\S+ -P(\\d+) ");
    private static final Duration START_LIMIT = Duration.ofMinutes(2);
    private static final Duration STOP_LIMIT = Duration.ofSeconds(30);
    private static final int POLL_MILLIS = 50;

    private final Process process;
    private final Thread stopAtExit;
    private final int port;

    /**
     * Starts the server, and waits until it is ready.
     *
     * @param backends as {@code --backends} takes them
     */
    public ServerProcess(Path dataFolder, Path log, String backends, String... flags)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(launcher());
        command.addAll(List.of("start", "--data-dir=" + dataFolder, "--port=0", "--backends=" + backends));
        command.addAll(List.of(flags));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().put("TAGUS_JAVA_OPTS", HEAP);
        this.process = builder.start();
        this.stopAtExit = new Thread(process::destroy);
        Runtime.getRuntime().addShutdownHook(stopAtExit);
        this.port = awaitPort(log);
    }

    /** {@code benchmark/run} names {@code bin/tagus}. Within a build, that must not be run, since it could start another. */
    private static List<String> launcher() {
        String script = System.getProperty("tagus.launcher");
        return script != null
                ? List.of(script)
                : List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        HEAP,
                        "--add-opens=java.base/java.nio=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName());
    }

    public Connection connect(String user, String password) throws SQLException {
        return DriverManager.getConnection("jdbc:mysql://127.0.0.1:" + port + "/?" + DRIVER_OPTIONS, user, password);
    }

    /** NaN where the system does not tell. */
    public double residentMegabytes() throws IOException {
        Path status = Path.of("/proc", Long.toString(process.pid()), "status");
        Matcher resident = RESIDENT.matcher(Files.exists(status) ? Files.readString(status) : "");
        return resident.find() ? Long.parseLong(resident.group(1)) / 1024.0 : Double.NaN;
    }

    private int awaitPort(Path log) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + START_LIMIT.toNanos();
        while (true) {
            boolean exited = process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS);
            String output = new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
            Matcher ready = PORT.matcher(output);
            if (ready.find()) {
                return Integer.parseInt(ready.group(1));
            }
            if (exited || System.nanoTime() - deadline > 0) {
                close();
                throw new IOException("The server did not start:\n" + output);
            }
        }
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(stopAtExit);
        process.destroy();
        try {
            if (!process.waitFor(STOP_LIMIT.toSeconds(), TimeUnit.SECONDS)) {
                process.destroyForcibly().waitFor();
            }
        } catch (InterruptedException e) {
            process.destroyForcibly();
            Thread.currentThread().interrupt();
        }
    }
}
