package io.tagus.fe.server.wiring;

import io.tagus.be.api.BackendDirectory;
import io.tagus.be.node.BackendSettings;
import io.tagus.be.node.FrontendRunner;
import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Setting;
import io.tagus.common.settings.Settings;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.change.CreateBuiltInAccounts;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.cluster.frontend.Election;
import io.tagus.fe.cluster.repair.MoveBoard;
import io.tagus.fe.cluster.snapshot.CatalogBackups;
import io.tagus.fe.cluster.snapshot.Locations;
import io.tagus.fe.engine.Accounts;
import io.tagus.fe.engine.Engine;
import io.tagus.fe.engine.query.Queries;
import io.tagus.fe.engine.session.QueryLog;
import io.tagus.fe.engine.session.Sessions;
import io.tagus.fe.engine.statement.Handlers;
import io.tagus.fe.engine.statement.show.Listings;
import io.tagus.fe.engine.write.Writes;
import io.tagus.fe.planner.context.SystemTables;
import io.tagus.fe.server.http.HttpServer;
import io.tagus.fe.server.mysql.MysqlServer;
import io.tagus.fe.server.mysql.Tls;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;

/**
 * A running server: the catalog, the embedded backends, the engine and the ports, built in that order.
 *
 * @param deposed completes if another frontend has taken the lead from this one, which must then be started anew
 */
public record Frontend(
        Core core,
        Queries queries,
        Writes writes,
        InetSocketAddress address,
        int httpPort,
        CompletionStage<Void> deposed)
        implements AutoCloseable {

    /** Returns once clients can connect. If it throws, all that it opened has been closed. */
    public static Frontend start(ServerOptions options, Surroundings outside) {
        Settings settings = new Settings(knownSettings(), options.settings());
        if (!options.embeds()) {
            TokenSetting.require(settings, "fe.conf");
        }
        Jobs jobs = new Jobs();
        try {
            return start(options, outside, settings, jobs);
        } catch (RuntimeException | Error e) {
            jobs.close();
            throw e;
        }
    }

    /** Cancels every statement, disconnects the clients, and closes the backends and the catalog. */
    @Override
    public void close() {
        core.sessions().stop();
        core.cluster().close();
        core.jobs().close();
    }

    /** Refuses to face a network until root has a password. Until admin has one, it logs in only from this machine. */
    static void checkExposure(InetAddress address, CatalogState state) {
        if (!address.isLoopbackAddress() && !Accounts.rootHasPassword(state)) {
            throw ErrorCode.INVALID.error(
                    "Refusing to bind %s, beyond loopback, while root has no password. Start without --bind, "
                            + "and run SET PASSWORD FOR root = PASSWORD('...') first.",
                    address.getHostAddress());
        }
    }

    private static Frontend start(ServerOptions options, Surroundings outside, Settings settings, Jobs jobs) {
        DataFolder folder = jobs.closeOnStop(DataFolder.open(options.dataFolder()));
        CatalogWiring.Opened catalog = CatalogWiring.open(folder, options, outside, settings, jobs);
        Sequencer sequencer = catalog.sequencer();
        Optional<Deployment> cloud = Deployment.ofCloud(settings, sequencer, outside.random());
        jobs.whenLeading(() -> sequencer.commit(new CreateBuiltInAccounts()));
        checkExposure(options.address().getAddress(), sequencer.current());

        jobs.whenLeading(
                () -> cloud.ifPresentOrElse(Deployment::claim, () -> Deployment.checkLocal(sequencer.current())));
        EmbeddedNodes.register(sequencer, options);
        EmbeddedBackends backends = new EmbeddedBackends(sequencer, settings, jobs);
        backends.start(folder, settings, outside, jobs);
        jobs.closeOnStop(backends::reclaim);
        BackendDirectory directory =
                cloud.map(deployment -> deployment.attaching(backends)).orElse(backends);
        Cluster cluster = jobs.closeOnStop(new Cluster(sequencer, directory, settings, outside.clock()));
        cluster.heartbeat();
        jobs.everywhere("heartbeat", () -> Duration.ofSeconds(settings.get(Cluster.HEARTBEAT_INTERVAL)), () -> {
            backends.reclaim();
            cluster.heartbeat();
        });

        QueryLog queryLog = new QueryLog(settings);
        Core core = new Core(
                settings,
                outside.clock(),
                outside.random(),
                catalog.store(),
                sequencer,
                cluster,
                new MoveBoard(outside.clock()),
                Locations.of(settings, options.dataFolder()),
                jobs.closeOnStop(new FrontendRunner(settings)),
                new Sessions(sequencer, outside.clock(), outside.random(), queryLog),
                new Handlers(),
                new Listings(),
                new SystemTables(),
                jobs);
        Queries queries = QueryWiring.wire(core);
        Writes writes = WriteWiring.wire(
                core, queries, CatalogBackups.Place.of(settings, options.dataFolder(), catalog.election() != null));
        ViewWiring.wire(core, queries, writes);
        DdlWiring.wire(core, queries, writes);
        SessionWiring.wire(core, queries, queryLog, catalog.frontends());
        SystemWiring.wire(core, queries);

        FailoverWiring failover = new FailoverWiring(core, catalog, options);
        Engine engine = failover.engine();
        Tls tls = Tls.of(settings);
        if (tls.isOffered()) {
            core.sessions().globals().noteTls();
        }
        MysqlServer mysql = jobs.closeOnStop(new MysqlServer(engine, settings, tls, outside.random()));
        HttpServer http = jobs.closeOnStop(WatchWiring.wire(core, engine, tls));
        greet(cluster, sequencer.current());
        Election election = catalog.election();
        if (election != null) {
            stand(election, core, cloud);
        }
        InetSocketAddress address = mysql.listen(options.address());
        int httpPort = http.listen(new InetSocketAddress(address.getAddress(), options.httpPort()));
        failover.listening(address, httpPort);
        if (outside.runsJobs()) {
            jobs.start();
        }
        return new Frontend(
                core,
                queries,
                writes,
                address,
                httpPort,
                election == null ? new CompletableFuture<>() : election.deposed());
    }

    /** Joins the election. Settings that would keep this frontend from leading are refused now, and not in a failover. */
    private static void stand(Election election, Core core, Optional<Deployment> cloud) {
        Runnable checkFit = () -> cloud.ifPresentOrElse(
                Deployment::checkReachable,
                () -> Deployment.checkLocal(core.sequencer().current()));
        checkFit.run();
        election.standOnlyAfter(checkFit);
        election.onCaughtUp(core.cluster()::greetAdmitted);
        // The lease is not renewed during this wait.
        Duration patience =
                Duration.ofSeconds(core.settings().get(Election.LEASE)).dividedBy(3);
        core.jobs().whenLeading(() -> core.cluster().announceLeader(patience));
        election.round();
    }

    private static void greet(Cluster cluster, CatalogState state) {
        cluster.greet(state.nodes().stream()
                .filter(node -> !node.isEmbedded() && !cluster.isAlive(node.id()))
                .toList());
    }

    static List<Setting<?>> knownSettings() {
        return Stream.<List<Setting<?>>>of(
                        TokenSetting.SETTINGS,
                        List.of(Locations.ROOT, CatalogBackups.FOLDER),
                        CatalogWiring.SETTINGS,
                        FailoverWiring.SETTINGS,
                        CloudSettings.ALL,
                        Cluster.SETTINGS,
                        BackendSettings.ALL,
                        MysqlServer.SETTINGS,
                        SessionWiring.SETTINGS,
                        QueryWiring.SETTINGS,
                        WriteWiring.SETTINGS,
                        ViewWiring.SETTINGS,
                        DdlWiring.SETTINGS,
                        SystemWiring.SETTINGS,
                        WatchWiring.SETTINGS)
                .flatMap(List::stream)
                .toList();
    }
}
