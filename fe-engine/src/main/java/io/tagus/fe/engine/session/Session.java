package io.tagus.fe.engine.session;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.model.User;
import io.tagus.fe.planner.context.SessionFacts.Constant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What lasts from one statement to the next: a user, a default database, variables and a transaction. One thread at a
 * time runs its statements; any thread may look at it, cancel it or kill it.
 */
public final class Session implements AutoCloseable {
    private final Sessions sessions;
    private final long id;
    private final User account;
    private final @Nullable Client client;
    private final HeldMoment moment;
    private Variables variables;
    private List<Warning> warnings = List.of();
    private @Nullable OpenTransaction transaction;
    private boolean explicitTransaction;
    private long lastInsertId;
    private @Nullable Boolean transactionReadOnly;
    private volatile @Nullable String database;
    private volatile @Nullable Execution running;
    private volatile long idleSinceMillis;
    private volatile boolean killed;

    Session(Sessions sessions, long id, User account, @Nullable Client client) {
        this.sessions = sessions;
        this.id = id;
        this.account = account;
        this.client = client;
        this.moment = new HeldMoment(sessions.sequencer());
        this.variables = sessions.globals().copy();
        this.idleSinceMillis = sessions.clock().millis();
    }

    /** The connection id, which KILL takes. */
    public long id() {
        return id;
    }

    public long userId() {
        return account.id();
    }

    public String userName() {
        return account.name();
    }

    /** Empty for background work. */
    public Optional<Client> client() {
        return Optional.ofNullable(client);
    }

    public @Nullable String database() {
        return database;
    }

    /** Sets the default database, with no checks. */
    public void use(@Nullable String name) {
        database = name;
    }

    public Variables variables() {
        return variables;
    }

    /** The warnings of the last statement. */
    public List<Warning> warnings() {
        return warnings;
    }

    public long lastInsertId() {
        return lastInsertId;
    }

    public void setLastInsertId(long number) {
        lastInsertId = number;
    }

    public HeldMoment moment() {
        return moment;
    }

    public boolean autocommit() {
        return variables.flag(SystemVariables.AUTOCOMMIT);
    }

    /** The writes staged and not yet committed, if any. */
    public @Nullable OpenTransaction transaction() {
        return transaction;
    }

    public void setTransaction(@Nullable OpenTransaction open) {
        transaction = open;
    }

    /** Whether BEGIN has run, and its transaction has not ended. */
    public boolean explicitTransaction() {
        return explicitTransaction;
    }

    public void setExplicitTransaction(boolean begun) {
        explicitTransaction = begun;
    }

    public boolean inTransaction() {
        return explicitTransaction || transaction != null;
    }

    /** Whether the open transaction, or else the next one, refuses writes. */
    public boolean readOnly() {
        return transactionReadOnly != null ? transactionReadOnly : variables.flag(SystemVariables.READ_ONLY);
    }

    /** Overrides {@code transaction_read_only} until the next transaction ends. Null takes the override back. */
    public void setNextTransactionReadOnly(@Nullable Boolean readOnly) {
        transactionReadOnly = readOnly;
    }

    /** Notes a statement on tables. With autocommit and no BEGIN, it is a whole transaction. */
    public void usedTables() {
        if (autocommit() && !inTransaction()) {
            transactionReadOnly = null;
        }
    }

    /** Commits what is staged, if anything. The transaction has ended even if this throws. */
    public void commit() {
        endTransaction().ifPresent(OpenTransaction::commit);
    }

    public void rollback() {
        endTransaction().ifPresent(OpenTransaction::rollback);
    }

    /** Rolls back, and forgets variables and warnings. The user and the default database stay. */
    public void reset() {
        variables = sessions.globals().copy();
        warnings = List.of();
        lastInsertId = 0;
        moment.release();
        rollback();
    }

    /**
     * Starts a statement, on the catalog as it is now.
     *
     * @param text what the process list and the query log show; it must hold no password
     */
    public Execution start(String text) {
        return start(text, List.of());
    }

    public Execution start(String text, List<Constant> parameters) {
        Execution execution = new Execution(sessions, this, text, parameters);
        return resume(execution);
    }

    /** Makes a statement the one that the session runs. */
    Execution resume(Execution execution) {
        running = execution;
        if (killed) {
            TagusException ended =
                    ErrorCode.INTERRUPTED.error("Query execution was interrupted: the session has ended");
            execution.failed(ended);
            execution.close();
            throw ended;
        }
        return execution;
    }

    /** The statement that is running, if any. */
    public Optional<Execution> running() {
        return Optional.ofNullable(running);
    }

    /** When the running statement began, or else when the last one ended. */
    public long sinceMillis() {
        return running().map(execution -> execution.now().toEpochMilli()).orElse(idleSinceMillis);
    }

    /** Cancels the running statement, refuses further ones, and disconnects the client. */
    public void kill(String reason) {
        killed = true;
        running().ifPresent(execution -> execution.cancel(reason));
        client().ifPresent(Client::disconnect);
    }

    /** Rolls back, and leaves the process list. */
    @Override
    public void close() {
        try {
            rollback();
        } finally {
            moment.release();
            sessions.remove(this);
        }
    }

    /** What a statement may depend on, if it is run for this session by another frontend. */
    public record Facts(
            @Nullable String database, Variables.Values variables, boolean explicitTransaction, long lastInsertId) {}

    public Facts facts() {
        return new Facts(database, variables.values(), explicitTransaction, lastInsertId);
    }

    /** Stands in for a session of another frontend, which has already checked that it may write. */
    public void standIn(Facts facts) {
        database = facts.database;
        variables.replace(facts.variables);
        explicitTransaction = facts.explicitTransaction;
        lastInsertId = facts.lastInsertId;
        transactionReadOnly = false;
    }

    /** The account as it was at login. */
    User account() {
        return account;
    }

    void finished(List<Warning> raised) {
        warnings = raised;
        idleSinceMillis = sessions.clock().millis();
        running = null;
    }

    private Optional<OpenTransaction> endTransaction() {
        Optional<OpenTransaction> open = Optional.ofNullable(transaction);
        if (open.isPresent()) {
            running().ifPresent(Execution::changesSomething);
        }
        transaction = null;
        explicitTransaction = false;
        moment.release(HeldMoment.Holder.TRANSACTION);
        transactionReadOnly = null;
        return open;
    }
}
