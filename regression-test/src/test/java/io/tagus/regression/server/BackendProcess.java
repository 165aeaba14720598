package io.tagus.regression.server;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A separate backend in a JVM of its own. It takes a free loopback port, and keeps it when it is started again. */
public final class BackendProcess {
    private static final Pattern JOIN_HINT = Pattern.compile("ADD BACKEND '127.0.0.1:(\\d+)'");

    private final Path folder;
    private final List<String> flags;
    private Jvm jvm;
    private int port;

    /** Returns at once, so that several can start together. */
    public BackendProcess(Path folder, String... flags) throws IOException {
        this.folder = folder;
        this.flags = List.of(flags);
        this.jvm = new Jvm(folder, "backend", 0, this.flags);
    }

    /** Waits for the first start. */
    public int port() {
        if (port == 0) {
            port = jvm.awaitPort(JOIN_HINT);
        }
        return port;
    }

    public Path dataFolder() {
        return folder.resolve("data");
    }

    /** Starts it again, after {@link #kill} or {@link #stop}. */
    public void start() throws IOException {
        jvm = new Jvm(folder, "backend", port(), flags);
        jvm.awaitPort(JOIN_HINT);
    }

    /** SIGSTOP: its connections stay open, and it answers nothing. */
    public void freeze() throws IOException {
        jvm.signal("STOP");
    }

    public void thaw() throws IOException {
        jvm.signal("CONT");
    }

    public void setDiskFull(boolean full) throws IOException {
        jvm.setDiskFull(full);
    }

    /** SIGKILL, which ends a frozen one too. */
    public void kill() {
        jvm.kill();
    }

    /** SIGTERM. Returns its exit status. */
    public int stop() {
        return jvm.stop();
    }
}
