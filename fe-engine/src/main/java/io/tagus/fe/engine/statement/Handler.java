package io.tagus.fe.engine.statement;

import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.planner.context.OutputColumn;
import java.util.List;

/** Runs one kind of statement: it resolves names, checks rights, and acts. */
@FunctionalInterface
public interface Handler<S> {
    Result execute(S statement, Execution execution);

    /** The columns of the result, for a statement that is being prepared. Connector/J, if it uses cursors, drops the rows of one that had none. */
    default List<OutputColumn> describe(S statement, Execution execution) {
        return List.of();
    }
}
