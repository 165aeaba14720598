package io.tagus.fe.server;

import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** A command that works on the catalog of a stopped server. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
abstract class CatalogCommand extends ConfiguredCommand {
    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            defaultValue = "${sys:tagus.home:-.}/data",
            description = "The server's data folder. Default: data, beside bin.")
    Path dataFolder;

    /** Returns the line to print. */
    abstract String run(Path folder, Map<String, String> settings);

    @Override
    public final Integer call() {
        Path folder = logTo(dataFolder);
        spec.commandLine().getOut().println(run(folder, settings("be.conf", "fe.conf")));
        return ExitCode.OK;
    }
}
