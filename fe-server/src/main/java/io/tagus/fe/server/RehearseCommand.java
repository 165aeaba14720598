package io.tagus.fe.server;

import io.tagus.be.node.store.Disk;
import io.tagus.fe.engine.Engine;
import io.tagus.fe.engine.session.Session;
import io.tagus.fe.server.wiring.Core;
import io.tagus.fe.server.wiring.Frontend;
import io.tagus.fe.server.wiring.ServerOptions;
import io.tagus.fe.server.wiring.Surroundings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.logging.log4j.LogManager;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

/** Runs a server and a few statements in a temporary folder, so that the launcher can archive the classes that they load. */
@Command(name = "rehearse", hidden = true)
final class RehearseCommand implements Callable<Integer> {
    private static final List<String> STATEMENTS = List.of(
            "CREATE DATABASE d",
            "CREATE TABLE d.t (k INT, day DATE, name VARCHAR(9), v DECIMAL(9,2)) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1",
            "INSERT INTO d.t VALUES (1, '2024-01-01', 'a', 1.5)",
            "SELECT * FROM d.t WHERE k = 1",
            "SELECT a.name, SUM(a.v * b.v) FROM d.t a JOIN d.t b ON a.k = b.k WHERE a.day < NOW() GROUP BY 1 ORDER BY 2 LIMIT 1",
            "SELECT @@version_comment, DATABASE()",
            "SHOW TABLES FROM d");

    @Override
    public Integer call() throws IOException {
        Path folder = ConfiguredCommand.logTo(Files.createTempDirectory("tagus"));
        try {
            // The second start reads a catalog.
            rehearse(folder, STATEMENTS);
            rehearse(folder, List.of());
        } finally {
            LogManager.shutdown();
            Disk.deleteTree(folder);
        }
        return ExitCode.OK;
    }

    private static void rehearse(Path folder, List<String> statements) {
        ServerOptions options = new ServerOptions(
                folder, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), null, null, Map.of());
        try (Frontend frontend = Frontend.start(options, Surroundings.real())) {
            Core core = frontend.core();
            Engine engine = new Engine(core.sequencer(), core.sessions(), core.handlers());
            try (Session session = core.sessions()
                    .background(engine.account("root", "127.0.0.1").orElseThrow(), null)) {
                statements.forEach(
                        sql -> engine.execute(session, sql, List.of()).close());
            }
        }
    }
}
