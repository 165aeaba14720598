package io.tagus.fe.server;

import io.tagus.be.api.BackendStatus;
import io.tagus.be.api.node.BackendAddress;
import io.tagus.fe.server.wiring.SeparateBackend;
import io.tagus.fe.server.wiring.Surroundings;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.logging.log4j.LogManager;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** {@code tagus backend}. */
@Command(
        name = "backend",
        description = "Run one backend in the foreground. It needs its frontend's cluster_token, and joins by "
                + "ALTER SYSTEM ADD BACKEND.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class BackendCommand extends ServerCommand {
    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "Where the replicas and the log are kept. Default: data/backend-PORT, beside bin.")
    @Nullable
    Path dataFolder;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            defaultValue = "9050",
            description = "The port for the frontend and for peers; 0 takes a free one. Default: ${DEFAULT-VALUE}.")
    int port;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            defaultValue = "127.0.0.1",
            description = "The address to listen on. Default: ${DEFAULT-VALUE}.")
    InetAddress bind;

    @Option(
            names = "--roles",
            paramLabel = "ROLES",
            defaultValue = "data",
            description = "data, search or data,search. Only a data node holds tables. Default: ${DEFAULT-VALUE}.")
    String roles;

    @Override
    Path dataFolder() {
        return dataFolder != null
                ? dataFolder
                : Path.of(System.getProperty("tagus.home", "."), "data", "backend-" + port);
    }

    @Override
    List<Integer> ports() {
        return List.of(port);
    }

    @Override
    Started start(Path folder) {
        Set<BackendStatus.Role> parsed = parseRoles();
        SeparateBackend backend = SeparateBackend.start(
                folder, new InetSocketAddress(bind, port), parsed, settings("be.conf"), Surroundings.real());
        BackendAddress address = backend.address();
        LogManager.getLogger(BackendCommand.class).info("Listening on {}", address);
        return new Started(
                backend::close,
                List.of(
                        "The Tagus backend is ready.",
                        "  Data and log:  " + folder,
                        "  Roles:         " + roles,
                        "  Join with:     ALTER SYSTEM ADD BACKEND '%s';"
                                .formatted(bind.isAnyLocalAddress() ? "<this host>:" + address.port() : address)));
    }

    private Set<BackendStatus.Role> parseRoles() {
        return switch (roles.toLowerCase(Locale.ROOT)) {
            case "data" -> Set.of(BackendStatus.Role.DATA);
            case "search" -> Set.of(BackendStatus.Role.SEARCH);
            case "data,search", "search,data" -> Set.of(BackendStatus.Role.DATA, BackendStatus.Role.SEARCH);
            default ->
                throw new ParameterException(
                        spec.commandLine(), "--roles is data, search or data,search, not '" + roles + "'");
        };
    }
}
