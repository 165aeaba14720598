package io.tagus.fe.server;

import io.tagus.fe.server.wiring.CatalogWiring;
import io.tagus.fe.server.wiring.Surroundings;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code tagus restore-catalog}. */
@Command(
        name = "restore-catalog",
        sortOptions = false,
        description =
                "Give a stopped server whose catalog is lost the one of a backup. All that was written since is discarded.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class RestoreCatalogCommand extends CatalogCommand {
    @Parameters(paramLabel = "FILE", description = "What BACKUP CATALOG wrote.")
    Path backup;

    @Override
    String run(Path folder, Map<String, String> settings) {
        return "Restored " + CatalogWiring.restore(folder, backup, settings, Surroundings.real())
                + " rows. Start the server.";
    }
}
