package io.tagus.fe.server;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import org.apache.logging.log4j.LogManager;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;

/** A command that runs a server in the foreground, until SIGTERM or Ctrl-C. */
@Command(
        sortSynopsis = false,
        sortOptions = false,
        footer = "%nTAGUS_JAVA_OPTS holds options for the JVM, such as -Xmx2g.")
abstract class ServerCommand extends ConfiguredCommand {
    private static final int LARGEST_PORT = 65_535;

    /** A server that has started, and the lines that tell its user so. */
    record Started(Runnable stop, List<String> announcement) {}

    abstract Path dataFolder();

    abstract List<Integer> ports();

    abstract Started start(Path dataFolder);

    @Override
    public final Integer call() throws InterruptedException {
        ports().forEach(this::checkPort);
        Path dataFolder = logTo(dataFolder());
        Thread warmUp = WarmUp.begin();
        StopSignals signals = StopSignals.install();
        PrintWriter out = spec.commandLine().getOut();
        try {
            serve(start(dataFolder), signals, out);
        } finally {
            warmUp.join();
        }
        LogManager.getLogger(ServerCommand.class).info("Stopped");
        out.println("Tagus has stopped.");
        return ExitCode.OK;
    }

    private static void serve(Started server, StopSignals signals, PrintWriter out) throws InterruptedException {
        try {
            server.announcement().forEach(out::println);
            out.flush();
            signals.await();
        } finally {
            server.stop().run();
        }
    }

    private void checkPort(int port) {
        if (port < 0 || port > LARGEST_PORT) {
            throw new ParameterException(spec.commandLine(), "A port is from 0 to " + LARGEST_PORT + ", not " + port);
        }
    }
}
