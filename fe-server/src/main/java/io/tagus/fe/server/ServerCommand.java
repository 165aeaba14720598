package io.tagus.fe.server;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.logging.log4j.LogManager;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command that runs a server in the foreground, until SIGTERM or Ctrl-C. */
@Command(
        sortSynopsis = false,
        sortOptions = false,
        footer = "%nTAGUS_JAVA_OPTS holds options for the JVM, such as -Xmx2g.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
abstract class ServerCommand implements Callable<Integer> {
    private static final int LARGEST_PORT = 65_535;

    @Spec
    CommandSpec spec;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "A setting, overriding the files in conf. May be repeated.")
    Map<String, String> overrides = new LinkedHashMap<>();

    /** A server that has started, and the lines that tell its user so. */
    record Started(Runnable stop, List<String> announcement) {}

    abstract Path dataFolder();

    abstract List<Integer> ports();

    abstract Started start(Path dataFolder);

    @Override
    public final Integer call() throws InterruptedException {
        ports().forEach(this::checkPort);
        Path dataFolder = dataFolder().toAbsolutePath().normalize();
        // conf/log4j2.xml reads this, so no class with a logger may be loaded before.
        System.setProperty("tagus.log.dir", dataFolder.resolve("log").toString());
        StopSignals signals = StopSignals.install();
        PrintWriter out = spec.commandLine().getOut();
        Started server = start(dataFolder);
        try {
            server.announcement().forEach(out::println);
            out.flush();
            signals.await();
        } finally {
            server.stop().run();
        }
        LogManager.getLogger(ServerCommand.class).info("Stopped");
        out.println("Tagus has stopped.");
        return ExitCode.OK;
    }

    /** The settings of the named files in conf, each overriding those before it, and then those of the flags. */
    final Map<String, String> settings(String... files) {
        Map<String, String> settings = new LinkedHashMap<>();
        String home = System.getProperty("tagus.home");
        if (home != null) {
            settings.putAll(ConfigFiles.read(Path.of(home, "conf"), files));
        }
        settings.putAll(overrides);
        return settings;
    }

    private void checkPort(int port) {
        if (port < 0 || port > LARGEST_PORT) {
            throw new ParameterException(spec.commandLine(), "A port is from 0 to " + LARGEST_PORT + ", not " + port);
        }
    }
}
