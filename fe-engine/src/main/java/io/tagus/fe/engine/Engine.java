package io.tagus.fe.engine;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.Snapshot;
import io.tagus.fe.catalog.model.User;
import io.tagus.fe.engine.session.Client;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.session.Session;
import io.tagus.fe.engine.session.Sessions;
import io.tagus.fe.engine.session.SystemVariable;
import io.tagus.fe.engine.session.SystemVariables;
import io.tagus.fe.engine.session.Variables;
import io.tagus.fe.engine.statement.Handlers;
import io.tagus.fe.engine.statement.write.FinishLoad;
import io.tagus.fe.engine.statement.write.StreamLoad;
import io.tagus.fe.engine.system.LikePattern;
import io.tagus.fe.engine.system.SqlText;
import io.tagus.fe.parser.SqlParser;
import io.tagus.fe.parser.statement.SessionStatement;
import io.tagus.fe.parser.statement.Statement;
import io.tagus.fe.planner.context.OutputColumn;
import io.tagus.fe.planner.context.SessionFacts.Constant;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a protocol needs of the database. Each call does its work on the caller's thread. */
public final class Engine {
    private static final int MOST_COLUMNS = 0xFFFF;

    /** What is known of a statement before it runs. */
    public record Description(int parameterCount, List<OutputColumn> columns) {}

    private final SqlParser parser;
    private final RecentQueries recent;
    private final Sequencer sequencer;
    private final Sessions sessions;
    private final Handlers handlers;
    private final Leader leader;

    public Engine(Sequencer sequencer, Sessions sessions, Handlers handlers) {
        this(sequencer, sessions, handlers, Leader.SELF);
    }

    public Engine(Sequencer sequencer, Sessions sessions, Handlers handlers, Leader leader) {
        this(sequencer, sessions, handlers, leader, new SqlParser());
    }

    public Engine(Sequencer sequencer, Sessions sessions, Handlers handlers, Leader leader, SqlParser parser) {
        this.parser = parser;
        this.recent = new RecentQueries(parser);
        this.leader = leader;
        this.sequencer = sequencer;
        this.sessions = sessions;
        this.handlers = handlers;
    }

    public long newConnectionId() {
        return sessions.newId();
    }

    public boolean autocommitsByDefault() {
        return sessions.globals().flag(SystemVariables.AUTOCOMMIT);
    }

    /** The account whose password a client at this IP address must prove. */
    public Optional<User> account(String name, String address) {
        try (Snapshot now = sequencer.snapshot()) {
            return Accounts.match(now.state(), name, address);
        }
    }

    /** The account of a session that another frontend has logged in. */
    public Optional<User> account(long id) {
        return sequencer.current().find(User.class, id);
    }

    /** Where loads go, if another frontend leads. */
    public Optional<String> leaderHttpAuthority() {
        return leader.httpAuthority();
    }

    /** See {@link Sessions#admit}. */
    public boolean admit(String name, String host, String protocol, boolean proven) {
        return sessions.admit(name, host, protocol, proven);
    }

    public Session connect(long connectionId, User user, Client client) {
        return sessions.connect(connectionId, user, client);
    }

    /** The statements of a text, each still to be parsed. */
    public List<String> split(String text) {
        return parser.split(text);
    }

    /** Runs one statement, with values for its {@code ?} marks. */
    public Answer execute(Session session, String sql, List<@Nullable Object> values) {
        return execute(session.start(SqlParser.redact(sql)), sql, values);
    }

    /** Runs a statement of the server's own that only looks, with a user's rights. It stays out of the logs. */
    public Answer inspect(Session session, String sql) {
        Execution execution = session.start(sql);
        execution.skipLog();
        return execute(execution, sql, List.of());
    }

    private Answer execute(Execution execution, String sql, List<@Nullable Object> values) {
        Session session = execution.session();
        return Answer.of(execution, () -> {
            execution.standsFor(sql);
            Statement statement = recent.parse(sql, values);
            limitTime(statement, execution);
            if (handlers.needsLeader(statement) && leader.isElsewhere(session)) {
                handlers.admit(statement, execution);
                Optional<Result> forwarded = leader.forward(execution, sql, values);
                if (forwarded.isPresent() && !handlers.runsOnBoth(statement)) {
                    return forwarded.get();
                }
                execution.renewSnapshot();
                return handlers.executeAdmitted(statement, execution);
            }
            return handlers.execute(statement, execution);
        });
    }

    /** Runs a Stream Load, whose bytes are the file of the session's client. It throws unless the load commits or is prepared. */
    public void load(Session session, StreamLoad load) {
        Execution execution =
                session.start("STREAM LOAD INTO " + SqlText.name(load.database()) + "." + SqlText.name(load.table()));
        Answer.of(execution, () -> handlers.execute(load, execution)).close();
    }

    /** Commits or aborts a prepared load, and returns the words for the client. */
    public String finishLoad(Session session, FinishLoad finish) {
        Execution execution = session.start("FINISH STREAM LOAD IN " + SqlText.name(finish.database()));
        try (Answer answer = Answer.of(execution, () -> handlers.execute(finish, execution))) {
            return ((Result.Ok) answer.result()).info();
        }
    }

    /** Checks a statement and finds its columns, without running it. */
    public Description describe(Session session, String sql) {
        Statement statement = parser.parse(sql);
        int count = parser.parameterCount(sql);
        List<Constant> unknown = Collections.nCopies(count, new Constant(null, ColumnType.VARCHAR));
        try (Execution execution = session.start(SqlParser.redact(sql), unknown)) {
            execution.standsFor(sql);
            limitTime(statement, execution);
            List<OutputColumn> columns = loggedOnlyIfDenied(execution, () -> handlers.describe(statement, execution));
            if (columns.size() > MOST_COLUMNS) {
                throw ErrorCode.LIMIT_EXCEEDED.error("A prepared statement may have %s columns", MOST_COLUMNS);
            }
            // Clients prepare SHOW WARNINGS too, and must still find them when it runs.
            execution.keepWarnings();
            return new Description(count, columns);
        }
    }

    /** USE, with its checks, for a name that is not SQL text. */
    public void use(Session session, String database) {
        try (Execution execution = session.start("USE " + SqlText.name(database))) {
            loggedOnlyIfDenied(execution, () -> handlers.execute(new SessionStatement.Use(database), execution));
        }
    }

    /** The columns of a table of the default database whose names match a pattern; all of them, if it is empty. */
    public List<OutputColumn> columns(Session session, String table, String pattern) {
        LikePattern like = new LikePattern(pattern.isEmpty() ? "%" : pattern, false);
        return describe(session, "SELECT * FROM " + SqlText.name(table)).columns().stream()
                .filter(column -> like.matches(column.name()))
                .toList();
    }

    /** One line for the {@code status} command of a client. */
    public String statistics() {
        return "Uptime: " + sessions.uptimeSeconds() + "  Threads: "
                + sessions.all().size() + "  Questions: " + sessions.statementCount();
    }

    private void limitTime(Statement statement, Execution execution) {
        Variables variables = execution.session().variables();
        boolean writes = handlers.changesData(statement);
        long millis = variables.number(SystemVariables.MAX_EXECUTION_TIME);
        if (!writes && millis > 0) {
            execution.limitTime(Duration.ofMillis(millis), SystemVariables.MAX_EXECUTION_TIME);
        } else {
            SystemVariable limit = writes ? SystemVariables.INSERT_TIMEOUT : SystemVariables.QUERY_TIMEOUT;
            execution.limitTime(variables.seconds(limit), limit);
        }
    }

    private static <T> T loggedOnlyIfDenied(Execution execution, Supplier<T> work) {
        execution.skipLog();
        try {
            return work.get();
        } catch (TagusException e) {
            if (e.code().isDenial()) {
                execution.denied(e);
            }
            throw e;
        }
    }
}
