package io.tagus.fe.server.mysql;

import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.fe.engine.Answer;
import io.tagus.fe.engine.Engine;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.session.Session;
import io.tagus.fe.engine.session.SystemVariables;
import io.tagus.fe.planner.context.OutputColumn;
import io.tagus.fe.server.mysql.Replies.Status;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs the commands of a client that has logged in. A command that throws is answered with the error. */
final class Commands implements AutoCloseable {
    static final int QUIT = 0x01;
    static final int CHANGE_USER = 0x11;

    private static final int INIT_DB = 0x02;
    private static final int QUERY = 0x03;
    private static final int FIELD_LIST = 0x04;
    private static final int STATISTICS = 0x09;
    private static final int PROCESS_KILL = 0x0C;
    private static final int PING = 0x0E;
    private static final int STMT_PREPARE = 0x16;
    private static final int STMT_EXECUTE = 0x17;
    private static final int STMT_SEND_LONG_DATA = 0x18;
    private static final int STMT_CLOSE = 0x19;
    private static final int STMT_RESET = 0x1A;
    private static final int SET_OPTION = 0x1B;
    private static final int STMT_FETCH = 0x1C;
    private static final int RESET_CONNECTION = 0x1F;

    private final Engine engine;
    private final Session session;
    private final RemoteClient client;
    private final Link link;
    private final Replies replies;
    private final PreparedStatements prepared;
    private final Cursors cursors;
    private boolean multiStatements;

    Commands(
            Engine engine,
            Session session,
            RemoteClient client,
            Link link,
            Capabilities capabilities,
            long mostPrepared) {
        this.prepared =
                new PreparedStatements(mostPrepared, session.variables().number(SystemVariables.MAX_ALLOWED_PACKET));
        this.engine = engine;
        this.session = session;
        this.client = client;
        this.link = link;
        this.replies = link.replies();
        this.cursors = new Cursors(session, link);
        this.multiStatements = capabilities.has(Capabilities.MULTI_STATEMENTS);
    }

    void run(int command, PayloadReader in) throws ConnectionClosed {
        switch (command) {
            case QUERY -> query(in.restAsText());
            case PING -> replies.ok(Status.of(session));
            case INIT_DB -> {
                engine.use(session, in.restAsText());
                replies.ok(Status.of(session));
            }
            case FIELD_LIST ->
                replies.fields(engine.columns(session, in.terminatedText(), in.restAsText()), Status.of(session));
            case STATISTICS -> replies.bareText(engine.statistics());
            case PROCESS_KILL -> query("KILL " + in.unsigned(4));
            case SET_OPTION -> setOption(in.u16());
            case RESET_CONNECTION -> {
                cursors.close();
                prepared.clear();
                session.reset();
                replies.ok(Status.of(session));
            }
            case STMT_PREPARE -> prepare(in.restAsText());
            case STMT_EXECUTE -> execute(prepared.bind(in));
            case STMT_SEND_LONG_DATA -> prepared.addLongData(in.unsigned(4), in.u16(), in.rest());
            case STMT_CLOSE -> prepared.close(withoutCursor(in.unsigned(4)));
            case STMT_RESET -> {
                prepared.reset(withoutCursor(in.unsigned(4)));
                replies.ok(Status.of(session));
            }
            case STMT_FETCH -> cursors.fetch(in.unsigned(4), in.unsigned(4), writeTimeout());
            default -> throw ErrorCode.UNKNOWN_COMMAND.error("Unknown command %s", command);
        }
    }

    @Override
    public void close() {
        cursors.close();
    }

    /** The first statement that fails ends the answer, and those after it do not run. */
    private void query(String text) throws ConnectionClosed {
        List<String> statements = multiStatements ? engine.split(text) : List.of(text);
        for (int i = 0; i < statements.size(); i++) {
            String sql = statements.get(i);
            boolean more = i + 1 < statements.size();
            deliver(start(sql, List.of()), TextRow::new, more);
            if (more) {
                link.push(writeTimeout(), Wire.UNCANCELLABLE);
            }
        }
    }

    private void execute(PreparedStatements.Bound bound) throws ConnectionClosed {
        cursors.close(bound.id());
        Answer answer = start(bound.sql(), bound.values());
        if (bound.wantsCursor() && answer.result() instanceof Result.Rows rows) {
            cursors.open(bound.id(), answer, rows.columns());
        } else {
            deliver(answer, BinaryRow::new, false);
        }
    }

    private long withoutCursor(long statementId) {
        cursors.close(statementId);
        return statementId;
    }

    private Answer start(String sql, List<@Nullable Object> values) throws ConnectionClosed {
        try {
            return engine.execute(session, sql, values);
        } catch (RuntimeException | Error e) {
            client.finishFile();
            throw e;
        }
    }

    private void prepare(String sql) {
        Engine.Description description = engine.describe(session, sql);
        int count = description.parameterCount();
        replies.prepared(prepared.add(sql, count), description.columns().size(), count);
        replies.columns(Collections.nCopies(count, OutputColumn.of("?", ColumnType.VARCHAR)), Status.of(session));
        replies.columns(description.columns(), Status.of(session));
    }

    private void setOption(int option) {
        if (option > 1) {
            throw ErrorCode.UNKNOWN_COMMAND.error("Unknown option %s", option);
        }
        multiStatements = option == 0;
        replies.eof(Status.of(session));
    }

    /** The statement has ended, and is in the query log, before the client hears that it has. */
    private void deliver(Answer answer, Function<List<OutputColumn>, RowEncoder> format, boolean more)
            throws ConnectionClosed {
        Result result = answer.result();
        try (answer) {
            if (result instanceof Result.Rows rows) {
                stream(answer, rows.columns(), format.apply(rows.columns()), more);
            }
        } finally {
            client.finishFile();
        }
        Status status = Status.of(session, more, session.warnings().size());
        if (result instanceof Result.Ok ok) {
            replies.ok(ok.affectedRows(), ok.insertId(), ok.info(), status);
        } else {
            replies.eof(status);
        }
    }

    /** Pulls a row only when the client has room for it. A cancel ends the wait for a client that has none. */
    private void stream(Answer answer, List<OutputColumn> columns, RowEncoder row, boolean more)
            throws ConnectionClosed {
        Runnable checkCancelled = answer::checkCancelled;

        Duration timeout = writeTimeout();
        answer.onCancel(link.wire()::wake);
        // Most errors show with the first row, and clients report them best when no header has gone before.
        boolean hasRow = answer.nextRow(row);
        replies.resultHeader(columns, Status.of(session, more, 0));
        for (; hasRow; hasRow = answer.nextRow(row)) {
            link.sendRow(row, timeout, checkCancelled);
        }
    }

    private Duration writeTimeout() {
        return session.variables().seconds(SystemVariables.NET_WRITE_TIMEOUT);
    }
}
