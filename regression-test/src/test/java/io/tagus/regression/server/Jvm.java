package io.tagus.regression.server;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One run of the Tagus command line, from the test class path. It listens on loopback, and never outlives the tests. */
final class Jvm {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Process process;
    private final Path output;
    private final Thread reaper;

    Jvm(Path folder, String subcommand, int port, List<String> flags) throws IOException {
        this(
                folder,
                subcommand,
                Stream.concat(Stream.of("--bind=127.0.0.1", "--port=" + port), flags.stream())
                        .toList());
    }

    /** For a command that listens on no port. */
    Jvm(Path folder, String subcommand, List<String> flags) throws IOException {
        this(
                folder,
                Stream.concat(
                                Stream.of(
                                        "io.tagus.fe.server.Main", subcommand, "--data-dir=" + folder.resolve("data")),
                                flags.stream())
                        .toList());
    }

    /** @param arguments those of {@code java}: any options, a main class, and its own */
    Jvm(Path folder, List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-Xmx1g",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                // A killed JVM leaves DuckDB's unpacked library behind.
                "-Djava.io.tmpdir=" + Files.createDirectories(folder),
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(arguments);
        this.output = Files.createTempFile(folder, "server", ".txt");
        this.process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        this.reaper = new Thread(process::destroyForcibly);
        Runtime.getRuntime().addShutdownHook(reaper);
    }

    /** Waits for the line that announces the port, which is the pattern's first group. */
    int awaitPort(Pattern announcement) {
        try {
            await().atMost(PATIENCE)
                    .until(() ->
                            !process.isAlive() || announcement.matcher(output()).find());
            Matcher line = announcement.matcher(output());
            if (!line.find()) {
                throw new IllegalStateException("The server did not start:\n" + output());
            }
            return Integer.parseInt(line.group(1));
        } catch (RuntimeException e) {
            kill();
            throw e;
        }
    }

    String awaitEnd() {
        await().atMost(PATIENCE).until(() -> !process.isAlive());
        kill();
        return output();
    }

    /** Sends a signal that Java has no call for, such as STOP. */
    void signal(String name) throws IOException {
        shell("kill -s " + name + " " + process.pid());
    }

    /** While it is full, every write past a file's first bytes fails, as on a full disk. It needs Linux's {@code prlimit}. */
    void setDiskFull(boolean full) throws IOException {
        shell("prlimit --pid " + process.pid() + " --fsize=" + (full ? "100:" : "unlimited:"));
    }

    /** Sends a line to its standard input. */
    void tell(String line) throws IOException {
        process.getOutputStream().write((line + "\n").getBytes(StandardCharsets.UTF_8));
        process.getOutputStream().flush();
    }

    private void shell(String command) throws IOException {
        if (!process.isAlive()) {
            throw new IllegalStateException("The server has ended:\n" + output());
        }
        if (new ProcessBuilder("sh", "-c", command).start().onExit().join().exitValue() != 0) {
            throw new IOException("Could not run: " + command);
        }
    }

    /** SIGKILL: no shutdown hook runs and nothing is flushed. */
    void kill() {
        process.destroyForcibly().onExit().join();
        Runtime.getRuntime().removeShutdownHook(reaper);
    }

    /** SIGTERM, and SIGKILL for a server that does not stop. Returns its exit status. */
    int stop() {
        process.destroy();
        process.onExit()
                .completeOnTimeout(process, PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join();
        kill();
        return process.exitValue();
    }

    private String output() {
        try {
            return new String(Files.readAllBytes(output), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new IllegalStateException("Cannot read " + output, e);
        }
    }
}
