package io.tagus.fe.server.wiring;

import io.netty.util.NetUtil;
import io.tagus.be.api.flight.ClusterToken;
import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Setting;
import io.tagus.common.settings.Settings;
import io.tagus.fe.catalog.Peer;
import io.tagus.fe.cluster.frontend.Election;
import io.tagus.fe.cluster.frontend.Frontends;
import io.tagus.fe.engine.Engine;
import io.tagus.fe.engine.Leader;
import io.tagus.fe.engine.statement.Handlers;
import io.tagus.fe.engine.statement.show.FrontendListing;
import io.tagus.fe.parser.SqlParser;
import io.tagus.fe.parser.StatementLimits;
import io.tagus.fe.parser.statement.ClusterStatement;
import io.tagus.fe.parser.statement.Show;
import io.tagus.fe.parser.statement.WriteStatement;
import io.tagus.fe.server.forward.ForwardServer;
import io.tagus.fe.server.forward.Forwarder;
import io.tagus.fe.server.mysql.MysqlServer;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Builds the engine, and between frontends that share a catalog, the way by which a follower reaches the leader. */
final class FailoverWiring {
    private static final Setting<String> HOST = Setting.text(
            "frontend_host",
            "",
            "The address at which other frontends and redirected loads reach this one; empty for that of --bind.");
    private static final Setting<Long> RPC_PORT = Setting.number(
            "frontend_rpc_port",
            0,
            0,
            65_535,
            "The port for the statements that other frontends forward; 0 takes a free one.");

    static final List<Setting<?>> SETTINGS = List.of(HOST, RPC_PORT);

    /** A forwarded statement waits for a leader for this many leases. */
    private static final int LEASES_OF_PATIENCE = 3;

    private static final Set<Show.Kind> SHOWN_BY_LEADER = Set.of(
            Show.Kind.PROC,
            Show.Kind.DYNAMIC_PARTITION_TABLES,
            Show.Kind.BACKUP,
            Show.Kind.RESTORE,
            Show.Kind.CATALOG_BACKUP);

    private final Core core;
    private final Frontends frontends;
    private final Engine engine;
    private int rpcPort;

    /** Call it once every handler is registered. */
    FailoverWiring(Core core, CatalogWiring.Opened catalog, ServerOptions options) {
        this.core = core;
        this.frontends = catalog.frontends();
        core.listings()
                .register(
                        Show.Kind.FRONTENDS,
                        new FrontendListing(
                                frontends, core.sequencer().leadership().clusterId()));
        Settings settings = core.settings();
        SqlParser parser =
                new SqlParser(StatementLimits.of(settings, Runtime.getRuntime().maxMemory()));
        ClusterToken token = TokenSetting.find(settings).orElse(null);
        if (catalog.election() == null || token == null) {
            this.engine = new Engine(core.sequencer(), core.sessions(), core.handlers(), Leader.SELF, parser);
            return;
        }
        if (options.address().getAddress().isAnyLocalAddress()
                && settings.get(HOST).isEmpty()) {
            throw ErrorCode.INVALID.error(
                    "This frontend binds every address. Set frontend_host to the one at which the others reach it.");
        }
        leaveToLeader(core.handlers());
        Forwarder forwarder =
                new Forwarder(frontends, token, Duration.ofSeconds(LEASES_OF_PATIENCE * settings.get(Election.LEASE)));
        core.jobs().everywhere("forwarding", () -> Election.INTERVAL, forwarder::abandonOutdated);
        this.engine = new Engine(core.sequencer(), core.sessions(), core.handlers(), forwarder, parser);
        this.rpcPort = core.jobs()
                .closeOnStop(new ForwardServer(
                        engine,
                        token,
                        frontends::leads,
                        () -> settings.get(MysqlServer.MAX_CONNECTIONS),
                        new InetSocketAddress(
                                options.address().getAddress(),
                                settings.get(RPC_PORT).intValue())))
                .port();
    }

    Engine engine() {
        return engine;
    }

    void listening(InetSocketAddress mysql, int httpPort) {
        String host = core.settings().get(HOST);
        frontends.listening(new Peer.Address(
                host.isEmpty() ? NetUtil.toAddressString(mysql.getAddress()) : host,
                mysql.getPort(),
                httpPort,
                rpcPort));
    }

    /** Open transactions, moves and the progress of jobs are in the leader's memory. */
    private static void leaveToLeader(Handlers handlers) {
        handlers.repeatOnLeader(ClusterStatement.SetConfig.class);
        handlers.leaveToLeader(WriteStatement.Begin.class, begin -> begin.label() != null);
        handlers.leaveToLeader(Show.class, show -> SHOWN_BY_LEADER.contains(show.kind()));
        List.of(
                        WriteStatement.Savepoint.class,
                        ClusterStatement.RepairTable.class,
                        ClusterStatement.ExplainTabletAllocation.class,
                        ClusterStatement.ExplainTableAllocation.class,
                        ClusterStatement.ExplainBackendChange.class)
                .forEach(type -> handlers.leaveToLeader(type, statement -> true));
    }
}
