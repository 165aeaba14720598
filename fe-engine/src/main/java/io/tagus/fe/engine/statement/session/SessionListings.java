package io.tagus.fe.engine.statement.session;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Session;
import io.tagus.fe.engine.session.Sessions;
import io.tagus.fe.engine.session.Variables;
import io.tagus.fe.engine.session.Warning;
import io.tagus.fe.engine.statement.show.Listings;
import io.tagus.fe.engine.statement.show.Report;
import io.tagus.fe.engine.system.Columns;
import io.tagus.fe.parser.statement.Show;
import io.tagus.fe.planner.context.OutputColumn;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** SHOW VARIABLES, STATUS, WARNINGS, ERRORS and PROCESSLIST. */
public final class SessionListings {
    private static final int BRIEF_INFO_CHARACTERS = 100;
    private static final List<OutputColumn> WARNING_COLUMNS =
            List.of(text("Level"), OutputColumn.of("Code", ColumnType.INT), text("Message"));
    private static final List<OutputColumn> PROCESS_COLUMNS =
            Columns.of("Id:int User Host db Command Time:int State Info");

    private final Sessions sessions;

    public SessionListings(Sessions sessions) {
        this.sessions = sessions;
    }

    public void addTo(Listings listings) {
        listings.register(
                Show.Kind.VARIABLES,
                (show, execution) -> variables(execution.session().variables()));
        listings.register(Show.Kind.GLOBAL_VARIABLES, (show, execution) -> variables(sessions.globals()));
        listings.register(Show.Kind.STATUS, (show, execution) -> status());
        listings.register(Show.Kind.GLOBAL_STATUS, (show, execution) -> status());
        listings.register(Show.Kind.WARNINGS, (show, execution) -> warnings(execution, false));
        listings.register(Show.Kind.ERRORS, (show, execution) -> warnings(execution, true));
        listings.register(Show.Kind.PROCESSLIST, this::processes);
    }

    private static Report variables(Variables variables) {
        Report report = Report.of("Variable_name", "Value");
        variables.listing().forEach((name, value) -> report.add(name, value));
        return report;
    }

    private Report status() {
        List<Session> connected = sessions.all().stream()
                .filter(session -> session.client().isPresent())
                .toList();
        long running = connected.stream()
                .filter(session -> session.running().isPresent())
                .count();
        return Report.of("Variable_name", "Value")
                .add("Connections", String.valueOf(sessions.connectionCount()))
                .add("Questions", String.valueOf(sessions.statementCount()))
                .add("Threads_connected", String.valueOf(connected.size()))
                .add("Threads_running", String.valueOf(running))
                .add("Uptime", String.valueOf(sessions.uptimeSeconds()));
    }

    private static Report warnings(Execution execution, boolean onlyErrors) {
        execution.keepWarnings();
        Report report = Report.of(WARNING_COLUMNS);
        for (Warning warning : execution.session().warnings()) {
            if (!onlyErrors || warning.level().equals(Warning.ERROR)) {
                report.add(warning.level(), (long) warning.code(), warning.message());
            }
        }
        return report;
    }

    /** A user sees its own account's sessions, and an administrator sees all, the server's own included. */
    private Report processes(Show show, Execution execution) {
        Report report = Report.of(PROCESS_COLUMNS);
        boolean all = execution.access().isAdmin();
        for (Session session : sessions.all()) {
            if (all || session.userId() == execution.session().userId()) {
                Optional<String> info = session.running().map(Execution::text);
                Duration since = Duration.between(Instant.ofEpochMilli(session.sinceMillis()), execution.now());
                report.add(
                        session.id(),
                        session.userName(),
                        session.client()
                                .map(client -> client.host() + ":" + client.port())
                                .orElse(""),
                        session.database(),
                        info.isPresent() ? "Query" : "Sleep",
                        Math.max(0, since.toSeconds()),
                        info.isPresent() ? "executing" : "",
                        info.map(text -> show.full() ? text : brief(text)).orElse(null));
            }
        }
        return report;
    }

    private static String brief(String text) {
        int characters = Math.min(BRIEF_INFO_CHARACTERS, text.codePointCount(0, text.length()));
        return text.substring(0, text.offsetByCodePoints(0, characters));
    }

    private static OutputColumn text(String name) {
        return OutputColumn.of(name, ColumnType.VARCHAR);
    }
}
