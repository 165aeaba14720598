package io.tagus.fe.engine.statement.session;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Grant.Privilege;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.session.Session;
import io.tagus.fe.engine.session.Sessions;
import io.tagus.fe.engine.statement.Handler;
import io.tagus.fe.parser.statement.SessionStatement.Kill;

/** KILL. Any user may end its own account's work; another's needs ADMIN_PRIV. */
public record KillHandler(Sessions sessions) implements Handler<Kill> {
    @Override
    public Result execute(Kill statement, Execution execution) {
        execution.changesSomething();
        Session target = sessions.find(statement.connectionId())
                .orElseThrow(() -> ErrorCode.UNKNOWN_THREAD.error(
                        "Unknown thread id: %s. SHOW PROCESSLIST lists the connections.", statement.connectionId()));
        if (target.userId() != execution.session().userId()) {
            execution.access().check(Privilege.ADMIN);
        }
        String reason = "cancelled by KILL from connection " + execution.connectionId();
        if (statement.queryOnly()) {
            target.running().ifPresent(running -> running.cancel(reason));
        } else {
            target.kill(reason);
        }
        return Result.ok();
    }
}
