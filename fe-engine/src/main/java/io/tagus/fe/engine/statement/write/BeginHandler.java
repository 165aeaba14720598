package io.tagus.fe.engine.statement.write;

import io.tagus.fe.catalog.data.UseLabel;
import io.tagus.fe.catalog.model.Grant.Privilege;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.HeldMoment;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.session.Session;
import io.tagus.fe.engine.statement.Handler;
import io.tagus.fe.parser.statement.WriteStatement;

/** BEGIN. Inside a transaction that BEGIN started, it does nothing; one that {@code autocommit = 0} started commits. */
record BeginHandler(WriteScope scope) implements Handler<WriteStatement.Begin> {
    @Override
    public Result execute(WriteStatement.Begin statement, Execution execution) {
        if (execution.session().explicitTransaction()) {
            return Result.ok();
        }
        execution.session().moment().release();
        if (execution.session().transaction() != null) {
            execution.session().commit();
            execution.renewSnapshot();
        }
        String name = statement.label();
        if (name != null) {
            String database = execution.database(null);
            execution.access().check(Privilege.LOAD, database);
            UseLabel label = new UseLabel(execution.state().database(database).id(), name);
            label.checkFree(execution.state());
            scope.open(execution).also(label);
        }
        execution.session().setExplicitTransaction(true);
        return Result.ok();
    }

    /** As in MySQL, any open transaction commits first. */
    Result beginReading(WriteStatement.BeginReading statement, Execution execution) {
        Session session = execution.session();
        session.commit();
        session.moment().release();
        session.setExplicitTransaction(true);
        if (statement.consistent()) {
            session.moment().take(HeldMoment.Holder.TRANSACTION);
        } else {
            session.setNextTransactionReadOnly(true);
        }
        return Result.ok();
    }
}
