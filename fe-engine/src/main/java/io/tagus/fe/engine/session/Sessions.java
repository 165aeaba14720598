package io.tagus.fe.engine.session;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.model.User;
import java.time.Clock;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The open sessions of a server, and what they share. */
public final class Sessions {
    /** Clients read a connection id as a signed 32-bit number. */
    private static final long LARGEST_ID = Integer.MAX_VALUE;

    /** Anyone can send a name, and long ones would soon push all else out of the audit log. */
    private static final int LOGGED_NAME = 80;

    private final Sequencer sequencer;
    private final Clock clock;
    private final QueryLog queryLog;
    private final Variables globals;
    private final String queryIdPrefix;
    private final long startedAtMillis;
    private final Map<Long, Session> open = new ConcurrentSkipListMap<>();
    private final Events events = new Events();
    private final LoginPace pace = new LoginPace(System::nanoTime);
    private final AtomicLong connections = new AtomicLong();
    private final AtomicLong statements = new AtomicLong();
    private volatile boolean stopping;

    public Sessions(Sequencer sequencer, Clock clock, RandomGenerator random, QueryLog queryLog) {
        this.sequencer = sequencer;
        this.clock = clock;
        this.queryLog = queryLog;
        this.globals = Variables.defaults(clock.getZone());
        this.queryIdPrefix = HexFormat.of().toHexDigits(random.nextLong());
        this.startedAtMillis = clock.millis();
    }

    /** An id for a connection, which needs one before its user is known. */
    public long newId() {
        long id;
        do {
            id = connections.getAndIncrement() % LARGEST_ID + 1;
        } while (open.containsKey(id));
        return id;
    }

    public Events events() {
        return events;
    }

    /**
     * Judges a login whose password has been checked. After failures, this waits.
     *
     * @throws io.tagus.common.TagusException LOGIN_REFUSED, if too many attempts are waiting
     */
    public boolean admit(String name, String host, String protocol, boolean proven) {
        Optional<Duration> wait = pace.turn(name, host, proven);
        wait.ifPresent(Uninterruptibles::sleepUninterruptibly);
        boolean admitted = proven && wait.isPresent();
        events.tell(
                new Events.Login(name.substring(0, Math.min(name.length(), LOGGED_NAME)), host, protocol, admitted));
        if (wait.isEmpty()) {
            throw ErrorCode.LOGIN_REFUSED.error(
                    "Access denied for user '%s'@'%s': too many failed logins. Wait some seconds, and try again.",
                    name, host);
        }
        if (admitted) {
            pace.forgive(name, host);
        }
        return admitted;
    }

    /** Opens the session of a client that has proved who it is. */
    public Session connect(long id, User user, Client client) {
        return register(new Session(this, id, user, client));
    }

    /** Opens a session with no client, for work that the server does with a user's rights and groups. */
    public Session background(User user, @Nullable String database) {
        Session session = new Session(this, newId(), user, null);
        session.use(database);
        return register(session);
    }

    /** By id. */
    public List<Session> all() {
        return List.copyOf(open.values());
    }

    public Optional<Session> find(long id) {
        return Optional.ofNullable(open.get(id));
    }

    /** What new sessions start with. */
    public Variables globals() {
        return globals;
    }

    public long uptimeSeconds() {
        return Math.max(0, clock.millis() - startedAtMillis) / 1000;
    }

    public long connectionCount() {
        return connections.get();
    }

    public long statementCount() {
        return statements.get();
    }

    /** Cancels the statements that have passed their time limits. */
    public void cancelOverdue() {
        open.values().forEach(session -> session.running().ifPresent(Execution::cancelIfOverdue));
    }

    /** Kills every session, and any that is opened later. */
    public void stop() {
        stopping = true;
        all().forEach(Sessions::killForStop);
    }

    Sequencer sequencer() {
        return sequencer;
    }

    Clock clock() {
        return clock;
    }

    QueryLog queryLog() {
        return queryLog;
    }

    String newQueryId() {
        return queryIdPrefix + "-" + Long.toHexString(statements.incrementAndGet());
    }

    void remove(Session session) {
        open.remove(session.id(), session);
    }

    private Session register(Session session) {
        open.put(session.id(), session);
        if (stopping) {
            killForStop(session);
        }
        return session;
    }

    private static void killForStop(Session session) {
        session.kill("the server is stopping");
    }
}
