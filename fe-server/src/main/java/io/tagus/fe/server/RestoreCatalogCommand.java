package io.tagus.fe.server;

import io.tagus.fe.server.wiring.CatalogWiring;
import io.tagus.fe.server.wiring.Surroundings;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tagus restore-catalog}. */
@Command(
        name = "restore-catalog",
        sortOptions = false,
        description =
                "Give a stopped server whose catalog is lost the one of a backup. All that was written since is discarded.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class RestoreCatalogCommand extends ConfiguredCommand {
    @Parameters(paramLabel = "FILE", description = "What BACKUP CATALOG wrote.")
    Path backup;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            defaultValue = "${sys:tagus.home:-.}/data",
            description = "The server's data folder. Default: data, beside bin.")
    Path dataFolder;

    @Override
    public Integer call() {
        Path folder = logTo(dataFolder);
        int rows = CatalogWiring.restore(folder, backup, settings("be.conf", "fe.conf"), Surroundings.real());
        spec.commandLine().getOut().println("Restored " + rows + " rows. Start the server.");
        return ExitCode.OK;
    }
}
