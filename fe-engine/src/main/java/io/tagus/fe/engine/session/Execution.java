package io.tagus.fe.engine.session;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Snapshot;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.User;
import io.tagus.fe.catalog.rights.Access;
import io.tagus.fe.parser.SqlParser;
import io.tagus.fe.planner.context.SessionFacts;
import io.tagus.fe.planner.context.SessionFacts.Constant;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentSkipListSet;
import org.jspecify.annotations.Nullable;

/** One statement of a session, from its start until its result is closed. It reads one catalog value throughout. */
public final class Execution implements SessionFacts, AutoCloseable {
    private static final int MOST_WARNINGS = 64;

    private final Sessions sessions;
    private final Session session;
    private final String text;
    private String auditText;
    private final List<Constant> parameters;
    private final String queryId;
    private final Instant startedAt;
    private final Cancellation cancellation = new Cancellation();
    private final List<Warning> warnings = new ArrayList<>();
    private final SortedSet<Long> backendIds = new ConcurrentSkipListSet<>();
    private final SortedSet<String> groups = new ConcurrentSkipListSet<>();
    private volatile Reading reading;
    private volatile @Nullable Deadline deadline;
    private QueryLog.State outcome = QueryLog.State.FINISHED;
    private @Nullable ErrorCode error;
    private boolean changes;
    private boolean logged = true;
    private boolean closed;
    private long firstGenerated;

    /** A pinned catalog value, what the statement sees of it, and the user's rights in it. */
    private record Reading(Snapshot snapshot, CatalogState state, CatalogState rights, Access access) {}

    /** In {@link System#nanoTime}, so that setting the clock ends no statement. */
    private record Deadline(long nanos, String reason) {}

    Execution(Sessions sessions, Session session, String text, List<Constant> parameters) {
        this.sessions = sessions;
        this.session = session;
        this.text = QueryLog.shorten(text);
        this.auditText = this.text;
        this.parameters = parameters;
        this.queryId = sessions.newQueryId();
        this.startedAt = sessions.clock().instant();
        this.reading = read(session);
    }

    /** Unique across restarts; made of hex digits and a hyphen. */
    public String queryId() {
        return queryId;
    }

    public Session session() {
        return session;
    }

    /** The start of the statement's text, with passwords masked. */
    public String text() {
        return text;
    }

    public CatalogState state() {
        return reading.state;
    }

    /** Every commit up to this TSO is in {@link #state}, and no later one is. */
    public long nowTso() {
        return reading.snapshot.now();
    }

    /** The user's rights and groups in {@link #state}. */
    public Access access() {
        return reading.access;
    }

    /** The catalog value that {@link #access} is from. It is newer than {@link #state} if the session holds a moment. */
    public CatalogState rights() {
        return reading.rights;
    }

    /** Makes {@link #state} a value with a transaction's own writes added, until {@link #renewSnapshot}. */
    public void show(CatalogState state) {
        reading = new Reading(reading.snapshot, state, reading.rights, reading.access);
    }

    /** Moves on to the catalog as it is now, to run again after a conflict. The old value's files are let go. */
    public void renewSnapshot() {
        Reading old = reading;
        reading = read(session);
        old.snapshot.close();
    }

    /** The database that a name is in: the one written, else the session's. */
    public String database(@Nullable String written) {
        String name = written != null ? written : session.database();
        if (name == null) {
            throw ErrorCode.NO_DATABASE_SELECTED.error("No database selected. Run USE, or write database.name.");
        }
        return name;
    }

    /** Has an action run, on another thread, if the statement is cancelled; or at once, if it has been. */
    public void onCancel(Runnable action) {
        cancellation.listen(action);
    }

    public void checkCancelled() {
        cancellation.check();
    }

    public boolean isCancelled() {
        return cancellation.isCancelled();
    }

    /** Asks the statement to stop. Any thread may call it; it does nothing once the statement has ended. */
    public void cancel(String reason) {
        cancellation.cancel(reason);
    }

    /** Has the statement cancelled if it still runs after the time that a variable allows. Zero is no limit. */
    public void limitTime(Duration limit, SystemVariable variable) {
        limitTime(limit, "timeout, it ran longer than " + variable.name() + " allows. Raise that with SET.");
    }

    public void limitTime(Duration limit, String reason) {
        deadline = limit.isZero() ? null : new Deadline(System.nanoTime() + limit.toNanos(), reason);
    }

    /** Notes for the query log that a backend worked for this statement. */
    public void ranOn(Node node) {
        backendIds.add(node.id());
        ranIn(node.group());
    }

    /** The same for a resource group, in which Spark may work without any backend. */
    public void ranIn(String group) {
        groups.add(group);
    }

    public List<Long> backendIds() {
        return List.copyOf(backendIds);
    }

    /** Notes the first AUTO_INCREMENT number that the statement gave a row. */
    public void generated(long number) {
        firstGenerated = number;
        session.setLastInsertId(number);
    }

    /** 0 if it gave none. */
    public long firstGenerated() {
        return firstGenerated;
    }

    /** The bytes of a file on the client's machine. The caller need not read them all. */
    public InputStream requestLocalFile(String name) {
        return session.client()
                .orElseThrow(() -> ErrorCode.INVALID.error("File '%s' cannot be read: the session has no client", name))
                .requestLocalFile(name, this);
    }

    /** Notes, for the query log and SHOW WARNINGS, that the statement ends with an error. */
    public synchronized void failed(TagusException error) {
        this.error = error.code();
        outcome = error.code() == ErrorCode.INTERRUPTED ? QueryLog.State.CANCELLED : QueryLog.State.FAILED;
        warnings.add(new Warning(Warning.ERROR, error.code().number(), error.getMessage()));
    }

    /** Carries the last statement's warnings over, so that listing them does not clear them. */
    public synchronized void keepWarnings() {
        warnings.clear();
        warnings.addAll(session.warnings());
    }

    /** Lets the session run other statements while this one's result waits in a cursor. */
    public synchronized void suspend() {
        session.finished(List.copyOf(warnings));
    }

    public void resume() {
        session.resume(this);
    }

    /** Notes for the audit log that the statement changes rows, the catalog, the server or another session. */
    public synchronized void changesSomething() {
        changes = true;
    }

    /** If {@link #text} is not all of the SQL, the audit log gets it without comments, which could otherwise hide the rest. */
    public synchronized void standsFor(String sql) {
        if (!text.equals(sql)) {
            auditText = QueryLog.shorten(SqlParser.redactBare(sql, QueryLog.LONGEST_TEXT));
        }
    }

    /** Keeps out of the query log something that runs no statement, such as preparing one. */
    public synchronized void skipLog() {
        logged = false;
    }

    /** Like {@link #failed}, and it is logged even after {@link #skipLog}. */
    public synchronized void denied(TagusException denial) {
        logged = true;
        failed(denial);
    }

    @Override
    public @Nullable String database() {
        return session.database();
    }

    @Override
    public String sessionUser() {
        return "'" + session.userName() + "'@'"
                + session.client().map(Client::host).orElse("localhost") + "'";
    }

    @Override
    public String currentUser() {
        return access().user().account();
    }

    @Override
    public long connectionId() {
        return session.id();
    }

    @Override
    public long lastInsertId() {
        return session.lastInsertId();
    }

    @Override
    public ZoneId timeZone() {
        return session.variables().timeZone();
    }

    @Override
    public Instant now() {
        return startedAt;
    }

    @Override
    public Constant systemVariable(String name, boolean global) {
        return (global ? sessions.globals() : session.variables()).system(name);
    }

    @Override
    public Constant userVariable(String name) {
        return session.variables().user(name);
    }

    @Override
    public List<Constant> parameters() {
        return parameters;
    }

    @Override
    public synchronized void warn(String message) {
        Warning warning = new Warning(Warning.WARNING, ErrorCode.INVALID.number(), message);
        if (warnings.size() < MOST_WARNINGS && !warnings.contains(warning)) {
            warnings.add(warning);
        }
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        cancellation.end();
        reading.snapshot.close();
        if (logged) {
            long duration = Math.max(0, sessions.clock().millis() - startedAt.toEpochMilli());
            sessions.queryLog()
                    .add(new QueryLog.Entry(
                            queryId,
                            session.userId(),
                            session.userName(),
                            text,
                            outcome,
                            duration,
                            backendIds(),
                            List.copyOf(groups)));
            String host = session.client().map(Client::host).orElse(null);
            sessions.events()
                    .tell(new Events.Ended(
                            queryId,
                            session.userName(),
                            host,
                            session.database(),
                            auditText,
                            outcome.name(),
                            error,
                            duration,
                            changes));
        }
        if (!groups.isEmpty()) {
            session.usedTables();
        }
        session.finished(List.copyOf(warnings));
    }

    void cancelIfOverdue() {
        Deadline due = deadline;
        if (due != null && System.nanoTime() - due.nanos >= 0) {
            cancel(due.reason);
        }
    }

    private static Reading read(Session session) {
        User account = session.account();
        Snapshot snapshot = session.moment().read();
        CatalogState rights = session.moment().rightsFor(snapshot);
        User user = rights.find(User.class, account.id()).orElse(null);
        if (user == null) {
            snapshot.close();
            throw ErrorCode.LOGIN_REFUSED.error(
                    "Access denied for user %s: the account has been dropped", account.account());
        }
        return new Reading(snapshot, snapshot.state(), rights, new Access(rights, user));
    }
}
