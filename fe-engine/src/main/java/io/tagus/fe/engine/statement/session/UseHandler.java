package io.tagus.fe.engine.statement.session;

import io.tagus.common.ErrorCode;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.statement.Handler;
import io.tagus.fe.parser.statement.SessionStatement.Use;
import io.tagus.fe.planner.context.SystemTables;

/** USE. Rights come first, so that a user cannot learn which databases exist. */
public final class UseHandler implements Handler<Use> {
    @Override
    public Result execute(Use statement, Execution execution) {
        String name = statement.database();
        if (name.equalsIgnoreCase(SystemTables.SCHEMA)) {
            execution.session().use(SystemTables.SCHEMA);
            return Result.ok();
        }
        if (!execution.access().canSee(name)) {
            throw ErrorCode.DATABASE_ACCESS_DENIED.error(
                    "Access denied for user %s to database '%s': it has no privilege on anything in it",
                    execution.currentUser(), name);
        }
        execution.session().use(execution.state().database(name).name());
        return Result.ok();
    }
}
