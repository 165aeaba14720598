package io.tagus.fe.server.wiring;

import io.tagus.common.settings.Setting;
import io.tagus.fe.cluster.frontend.Frontends;
import io.tagus.fe.engine.query.Queries;
import io.tagus.fe.engine.session.QueryLog;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.session.SessionLimits;
import io.tagus.fe.engine.session.Sessions;
import io.tagus.fe.engine.statement.Handlers;
import io.tagus.fe.engine.statement.session.KillHandler;
import io.tagus.fe.engine.statement.session.SessionListings;
import io.tagus.fe.engine.statement.session.SetConfigHandler;
import io.tagus.fe.engine.statement.session.SetHandler;
import io.tagus.fe.engine.statement.session.UseHandler;
import io.tagus.fe.parser.StatementLimits;
import io.tagus.fe.parser.statement.ClusterStatement;
import io.tagus.fe.parser.statement.SessionStatement;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Builds the statements about sessions and settings. */
final class SessionWiring {
    static final List<Setting<?>> SETTINGS = Stream.concat(
                    Stream.of(QueryLog.SIZE, StatementLimits.TOKENS, StatementLimits.LEVELS),
                    SessionLimits.SETTINGS.stream())
            .toList();

    private static final Duration TIMEOUT_PRECISION = Duration.ofMillis(100);

    private SessionWiring() {}

    static void wire(Core core, Queries queries, QueryLog queryLog, Frontends frontends) {
        Sessions sessions = core.sessions();
        SessionLimits.apply(core.settings(), Runtime.getRuntime().maxMemory(), sessions.globals());
        Handlers handlers = core.handlers();
        handlers.add(SessionStatement.Empty.class, (statement, execution) -> Result.ok());
        handlers.add(SessionStatement.Use.class, new UseHandler());
        handlers.add(SessionStatement.Kill.class, new KillHandler(sessions));
        SetHandler set = new SetHandler(queries, sessions.globals());
        handlers.add(SessionStatement.SetVariables.class, set);
        handlers.add(SessionStatement.SetNextTransaction.class, set::setNextTransaction);
        handlers.add(ClusterStatement.SetConfig.class, new SetConfigHandler(core.settings(), frontends));
        new SessionListings(sessions).addTo(core.listings());
        core.systemTables().addTable("query_log", queryLog.table());
        core.jobs().everywhere("timeouts", () -> TIMEOUT_PRECISION, sessions::cancelOverdue);
    }
}
