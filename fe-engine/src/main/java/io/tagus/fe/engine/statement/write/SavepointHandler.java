package io.tagus.fe.engine.statement.write;

import io.tagus.common.ErrorCode;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.session.Session;
import io.tagus.fe.engine.statement.Handler;
import io.tagus.fe.parser.statement.WriteStatement;
import java.util.Locale;

/** SAVEPOINT, ROLLBACK TO and RELEASE SAVEPOINT. */
record SavepointHandler(WriteScope scope) implements Handler<WriteStatement.Savepoint> {
    @Override
    public Result execute(WriteStatement.Savepoint statement, Execution execution) {
        Session session = execution.session();
        String name = statement.name().toLowerCase(Locale.ROOT);
        if (statement.action() == WriteStatement.Savepoint.Action.SET) {
            if (!WriteScope.commitsAtOnce(session)) {
                scope.open(execution).savepoints().set(name);
            }
            return Result.ok();
        }
        if (!(session.transaction() instanceof SessionTransaction open)
                || !open.transaction().savepoints().has(name)) {
            throw ErrorCode.UNKNOWN_SAVEPOINT.error("SAVEPOINT %s does not exist", statement.name());
        }
        if (statement.action() == WriteStatement.Savepoint.Action.RELEASE) {
            open.transaction().savepoints().release(name);
        } else {
            open.transaction().savepoints().rollBackTo(name);
        }
        return Result.ok();
    }
}
