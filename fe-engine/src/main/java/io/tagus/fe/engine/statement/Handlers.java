package io.tagus.fe.engine.statement;

import io.tagus.common.ErrorCode;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.session.Session;
import io.tagus.fe.engine.session.SystemVariables;
import io.tagus.fe.planner.context.OutputColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The handler of each kind of statement. Filled while the server is wired. */
public final class Handlers {
    private enum Effect {
        NONE,
        WRITE,
        DDL
    }

    private record Registration<S>(Class<S> type, Handler<S> handler, Effect effect) {
        Result execute(Object statement, Execution execution) {
            return handler.execute(type.cast(statement), execution);
        }

        List<OutputColumn> describe(Object statement, Execution execution) {
            return handler.describe(type.cast(statement), execution);
        }
    }

    private final Map<Class<?>, Registration<?>> registrations = new HashMap<>();
    private final List<Predicate<Object>> leaders = new ArrayList<>();
    private final Set<Class<?>> repeated = new HashSet<>();

    /** For a statement that reads, or that changes only its session. */
    public <S> void add(Class<S> type, Handler<S> handler) {
        register(new Registration<>(type, handler, Effect.NONE));
    }

    /** For a statement that changes nothing and gives rows. To be prepared, it is run for their columns. */
    public <S> void addReport(Class<S> type, Handler<S> handler) {
        add(type, new Handler<>() {
            @Override
            public Result execute(S statement, Execution execution) {
                return handler.execute(statement, execution);
            }

            @Override
            public List<OutputColumn> describe(S statement, Execution execution) {
                Result.Rows rows = (Result.Rows) execute(statement, execution);
                rows.cursor().close();
                return rows.columns();
            }
        });
    }

    /** For a statement that changes rows. A read-only session refuses it. */
    public <S> void addWrite(Class<S> type, Handler<S> handler) {
        register(new Registration<>(type, handler, Effect.WRITE));
    }

    /**
     * For a statement that changes the catalog outside any transaction. A read-only session refuses it; in any other,
     * the open transaction commits first, as in MySQL.
     */
    public <S> void addDdl(Class<S> type, Handler<S> handler) {
        register(new Registration<>(type, handler, Effect.DDL));
    }

    /** Names statements that change nothing themselves, but need what only the leading frontend has in memory. */
    public <S> void leaveToLeader(Class<S> type, Predicate<S> which) {
        leaders.add(statement -> type.isInstance(statement) && which.test(type.cast(statement)));
    }

    /** Names statements that a follower has the leader run, and then runs itself. */
    public void repeatOnLeader(Class<?> type) {
        repeated.add(type);
    }

    public boolean runsOnBoth(Object statement) {
        return repeated.contains(statement.getClass());
    }

    public boolean needsLeader(Object statement) {
        return changesData(statement)
                || runsOnBoth(statement)
                || leaders.stream().anyMatch(test -> test.test(statement));
    }

    public Result execute(Object statement, Execution execution) {
        admit(statement, execution);
        return executeAdmitted(statement, execution);
    }

    /** For a statement that has been through {@link #admit}. */
    public Result executeAdmitted(Object statement, Execution execution) {
        return find(statement).execute(statement, execution);
    }

    /** What comes before a statement, wherever it then runs. */
    public void admit(Object statement, Execution execution) {
        Registration<?> registration = find(statement);
        if (registration.effect != Effect.NONE) {
            execution.changesSomething();
            admitChange(execution.session());
        }
        if (registration.effect == Effect.DDL) {
            endTransaction(execution);
        }
    }

    public List<OutputColumn> describe(Object statement, Execution execution) {
        return find(statement).describe(statement, execution);
    }

    /** Whether the statement changes rows or the catalog. */
    public boolean changesData(Object statement) {
        return find(statement).effect != Effect.NONE;
    }

    private static void admitChange(Session session) {
        session.moment().refuseChange();
        boolean readOnly = session.readOnly();
        session.usedTables();
        if (readOnly) {
            throw ErrorCode.INVALID.error(
                    "Cannot execute statement in a READ ONLY transaction. %s",
                    session.variables().flag(SystemVariables.READ_ONLY)
                            ? "Run SET SESSION TRANSACTION READ WRITE first."
                            : "SET TRANSACTION READ ONLY holds until this transaction ends.");
        }
    }

    private static void endTransaction(Execution execution) {
        boolean open = execution.session().inTransaction();
        execution.session().commit();
        if (open) {
            execution.renewSnapshot();
        }
    }

    private void register(Registration<?> registration) {
        if (registrations.putIfAbsent(registration.type, registration) != null) {
            throw new IllegalStateException("Two handlers for " + registration.type.getName());
        }
    }

    private Registration<?> find(Object statement) {
        Registration<?> registration = registrations.get(statement.getClass());
        if (registration == null) {
            throw ErrorCode.UNSUPPORTED.error(
                    "%s is not supported", statement.getClass().getSimpleName());
        }
        return registration;
    }
}
