package io.tagus.fe.server;

import io.tagus.fe.server.wiring.CatalogWiring;
import io.tagus.fe.server.wiring.Surroundings;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;

/** {@code tagus move-catalog}. */
@Command(
        name = "move-catalog",
        sortOptions = false,
        description =
                "Move the catalog of a stopped server from its data folder to the PostgreSQL database that meta_url names.")
final class MoveCatalogCommand extends CatalogCommand {
    @Override
    String run(Path folder, Map<String, String> settings) {
        return "Moved " + CatalogWiring.move(folder, settings, Surroundings.real())
                + " rows. Start the server with the same meta_url.";
    }
}
