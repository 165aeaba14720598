package io.tagus.fe.engine.statement.write;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Grant.Privilege;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.HeldMoment;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.session.Session;
import io.tagus.fe.engine.session.SystemVariables;
import io.tagus.fe.engine.statement.Handler;
import io.tagus.fe.parser.node.ObjectName;
import io.tagus.fe.parser.statement.WriteStatement;

/** LOCK TABLES, as dumps use it. It locks nothing: READ holds the present moment for the session instead. */
record LockTablesHandler() implements Handler<WriteStatement.LockTables> {
    @Override
    public Result execute(WriteStatement.LockTables statement, Execution execution) {
        Session session = execution.session();
        if (statement.writes() && session.variables().flag(SystemVariables.UNIQUE_CHECKS)) {
            throw ErrorCode.UNSUPPORTED.error(
                    "LOCK TABLES ... WRITE is not supported, as nothing keeps other writers out. Use a transaction. "
                            + "With unique_checks = 0, as in a dump, it is passed over.");
        }
        session.commit();
        session.moment().release();
        execution.renewSnapshot();
        for (ObjectName name : statement.tables()) {
            String database = execution.database(name.database());
            execution.access().check(statement.writes() ? Privilege.LOAD : Privilege.SELECT, database, name.name());
            if (execution.state().findRelation(database, name.name()).isEmpty()) {
                throw ErrorCode.NO_SUCH_TABLE.error("Table '%s.%s' doesn't exist", database, name.name());
            }
        }
        if (!statement.writes()) {
            session.moment().take(HeldMoment.Holder.LOCK);
        }
        return Result.ok();
    }
}
