package io.tagus.fe.engine.statement.session;

import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.model.Grant.Privilege;
import io.tagus.fe.engine.query.Queries;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.session.Session;
import io.tagus.fe.engine.session.SystemVariables;
import io.tagus.fe.engine.session.Variables;
import io.tagus.fe.engine.statement.Handler;
import io.tagus.fe.parser.node.Nodes;
import io.tagus.fe.parser.node.Variable;
import io.tagus.fe.parser.statement.SessionStatement.SetNextTransaction;
import io.tagus.fe.parser.statement.SessionStatement.SetVariables;
import io.tagus.fe.parser.statement.SessionStatement.VariableAssignment;
import io.tagus.fe.planner.context.SessionFacts.Constant;
import java.util.List;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;

/** SET. As in MySQL, every value is worked out and checked before any variable changes. */
public record SetHandler(Queries queries, Variables globals) implements Handler<SetVariables> {
    private record Change(Variable variable, Constant value) {
        boolean setsAccessMode() {
            return variable.scope() == Variable.Scope.SESSION
                    && SystemVariables.named(variable.name()).equals(SystemVariables.READ_ONLY);
        }

        void applyTo(Variables session, Variables global) {
            switch (variable.scope()) {
                case USER -> session.setUser(variable.name(), value);
                case SESSION -> session.set(SystemVariables.named(variable.name()), value.value());
                case GLOBAL -> global.set(SystemVariables.named(variable.name()), value.value());
            }
        }
    }

    @Override
    public Result execute(SetVariables statement, Execution execution) {
        List<Change> changes = resolve(statement.assignments(), execution);
        Session session = execution.session();
        Variables trial = tryOut(changes, execution);
        if (!session.autocommit() && trial.flag(SystemVariables.AUTOCOMMIT)) {
            session.commit();
        }
        if (!session.inTransaction() && changes.stream().anyMatch(Change::setsAccessMode)) {
            session.setNextTransactionReadOnly(null);
        }
        changes.forEach(change -> change.applyTo(session.variables(), globals));
        return Result.ok();
    }

    /** Changes no variable. The isolation level is only checked, because every transaction is READ COMMITTED. */
    public Result setNextTransaction(SetNextTransaction statement, Execution execution) {
        Session session = execution.session();
        if (session.inTransaction()) {
            throw ErrorCode.INVALID.error("Transaction characteristics can't be changed while a transaction is in "
                    + "progress. Run COMMIT or ROLLBACK first.");
        }
        List<Change> changes = resolve(statement.assignments(), execution);
        Variables trial = tryOut(changes, execution);
        if (changes.stream().anyMatch(Change::setsAccessMode)) {
            session.setNextTransactionReadOnly(trial.flag(SystemVariables.READ_ONLY));
        }
        return Result.ok();
    }

    /** Checks the changes on copies, and returns what the session's variables would be. */
    private Variables tryOut(List<Change> changes, Execution execution) {
        Variables current = execution.session().variables();
        Variables trial = current.copy();
        Variables globalTrial = globals.copy();
        changes.forEach(change -> change.applyTo(trial, globalTrial));
        if (asksForRepeatableRead(trial) && !asksForRepeatableRead(current)) {
            execution.warn("Transactions stay READ COMMITTED: each statement reads the data as of its own start");
        }
        return trial;
    }

    private List<Change> resolve(List<VariableAssignment> assignments, Execution execution) {
        return assignments.stream()
                .map(assignment -> resolve(assignment, execution))
                .toList();
    }

    private Change resolve(VariableAssignment assignment, Execution execution) {
        Variable variable = assignment.variable();
        boolean global = variable.scope() == Variable.Scope.GLOBAL;
        if (global) {
            execution.changesSomething();
            execution.access().check(Privilege.ADMIN);
        }
        SqlNode value = assignment.value();
        if (value == null && variable.scope() == Variable.Scope.USER) {
            throw ErrorCode.SYNTAX.error("The user variable '%s' has no DEFAULT. Set it to NULL.", variable.name());
        }
        if (value == null) {
            return new Change(variable, (global ? globals.defaults() : globals).system(variable.name()));
        }
        // A system variable has its own type, so drivers' SETs at connect need no query.
        if (variable.scope() != Variable.Scope.USER && value instanceof SqlLiteral literal) {
            return new Change(variable, new Constant(Nodes.value(literal), ColumnType.VARCHAR));
        }
        Result.Rows rows = queries.run(execution, Nodes.select(List.of(Nodes.as(value, "value")), null, null));
        return new Change(
                variable,
                new Constant(
                        rows.cursor().drain().get(0).get(0),
                        rows.columns().get(0).type()));
    }

    private static boolean asksForRepeatableRead(Variables variables) {
        return SystemVariables.REPEATABLE_READ.equals(
                variables.get(SystemVariables.ISOLATION).value());
    }
}
