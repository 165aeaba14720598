package io.tagus.fe.server.wiring;

import io.tagus.common.settings.Setting;
import io.tagus.common.settings.Settings;
import io.tagus.fe.engine.Engine;
import io.tagus.fe.server.http.HttpServer;
import io.tagus.fe.server.http.StatusPages;
import io.tagus.fe.server.mysql.MysqlServer;
import io.tagus.fe.server.mysql.Tls;
import io.tagus.fe.server.watch.AuditLog;
import io.tagus.fe.server.watch.Metrics;
import io.tagus.fe.server.watch.Tallies;
import java.time.Duration;
import java.util.List;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Builds the audit log, and the HTTP port with its pages. */
final class WatchWiring {
    static final List<Setting<?>> SETTINGS = List.of(AuditLog.READS, HttpServer.REQUIRE_HTTPS);

    private WatchWiring() {}

    /** Call it before any client can connect. */
    static HttpServer wire(Core core, Engine engine, Tls tls) {
        Settings settings = core.settings();
        Logger audit = LogManager.getLogger(AuditLog.LOGGER);
        Tallies tallies = new Tallies();
        core.sessions().events().add(new AuditLog(settings, core.clock(), line -> audit.info("{}", line)));
        core.sessions().events().add(tallies);
        return new HttpServer(
                engine,
                core.random(),
                () -> settings.get(MysqlServer.MAX_CONNECTIONS),
                () -> Duration.ofSeconds(settings.get(MysqlServer.LOGIN_TIMEOUT)),
                new StatusPages(
                        engine, new Metrics(core.sequencer(), core.cluster(), core.moves(), core.sessions(), tallies)),
                tls.requiredBy(HttpServer.REQUIRE_HTTPS, settings));
    }
}
