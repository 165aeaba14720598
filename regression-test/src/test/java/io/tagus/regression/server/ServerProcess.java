package io.tagus.regression.server;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Tagus server in a JVM of its own, started from the test class path on a free loopback port. */
public final class ServerProcess implements AutoCloseable {
    private static final Pattern CONNECT_HINT = Pattern.compile(" -P ?(\\d+)\\s");
    private static final Pattern HTTP_HINT = Pattern.compile("Stream Load: +http://\\S+:(\\d+)\\s");

    private final Jvm jvm;
    private final int port;

    private ServerProcess(Jvm jvm) {
        this.jvm = jvm;
        this.port = jvm.awaitPort(CONNECT_HINT);
    }

    /** Returns once the server accepts clients. Starting again in the same folder finds the same data. */
    public static ServerProcess start(Path folder, String... flags) throws IOException {
        return new ServerProcess(new Jvm(folder, "start", 0, List.of(flags)));
    }

    /** The same, with no embedded backends. */
    public static ServerProcess frontend(Path folder, String... flags) throws IOException {
        return new ServerProcess(new Jvm(folder, "frontend", 0, List.of(flags)));
    }

    /** A server with embedded backends, and a heap of that size. */
    public static ServerProcess withHeap(int megabytes, Path folder, String... flags) throws IOException {
        Stream<String> start = Stream.of(
                "-Xmx" + megabytes + "m",
                "io.tagus.fe.server.Main",
                "start",
                "--port=0",
                "--data-dir=" + folder.resolve("data"));
        return new ServerProcess(
                new Jvm(folder, Stream.concat(start, Stream.of(flags)).toList()));
    }

    /** A frontend that takes {@link #stepClock}. A setting is {@code name=value}. */
    public static ServerProcess withSteppedClock(Path folder, Duration offset, List<String> settings)
            throws IOException {
        Stream<String> start = Stream.of(
                SteppedFrontend.class.getName(), folder.resolve("data").toString(), Long.toString(offset.toMillis()));
        return new ServerProcess(
                new Jvm(folder, Stream.concat(start, settings.stream()).toList()));
    }

    /** @param offset from the real time */
    public void stepClock(Duration offset) throws IOException {
        jvm.tell(Long.toString(offset.toMillis()));
    }

    public void setDiskFull(boolean full) throws IOException {
        jvm.setDiskFull(full);
    }

    public String httpAddress() {
        return "127.0.0.1:" + jvm.awaitPort(HTTP_HINT);
    }

    public String url() {
        return "jdbc:mysql://127.0.0.1:" + port + "/?useLocalSessionState=true&allowLoadLocalInfile=true&socketTimeout="
                + Jvm.PATIENCE.toMillis();
    }

    public Connection connect(String user) throws SQLException {
        return DriverManager.getConnection(url(), user, "");
    }

    /** Runs a command that ends by itself, such as {@code move-catalog}, and returns what it printed. */
    public static String command(Path folder, String name, String... flags) throws IOException {
        return new Jvm(folder, name, List.of(flags)).awaitEnd();
    }

    /** SIGSTOP: its connections stay open, and it answers nothing. */
    public void freeze() throws IOException {
        jvm.signal("STOP");
    }

    public void thaw() throws IOException {
        jvm.signal("CONT");
    }

    public int port() {
        return port;
    }

    /** SIGKILL: no shutdown hook runs and nothing is flushed. */
    public void kill() {
        jvm.kill();
    }

    /** SIGTERM, and SIGKILL for a server that does not stop. */
    @Override
    public void close() {
        jvm.stop();
    }
}
