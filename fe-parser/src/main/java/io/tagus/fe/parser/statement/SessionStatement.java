package io.tagus.fe.parser.statement;

import io.tagus.fe.parser.node.Variable;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Statements about the connection. */
public sealed interface SessionStatement extends Statement {
    /** A text with nothing but blanks and comments, or SYNC. */
    record Empty() implements SessionStatement {}

    record Use(String database) implements SessionStatement {}

    /** @param queryOnly KILL QUERY, which leaves the connection open */
    record Kill(long connectionId, boolean queryOnly) implements SessionStatement {}

    /**
     * SET, in all its forms. NAMES and CHARACTER SET arrive as assignments to the {@code character_set_*} variables and
     * {@code collation_connection}; SESSION or GLOBAL TRANSACTION as assignments to {@code transaction_isolation} (such
     * as {@code READ-COMMITTED}) and {@code transaction_read_only}.
     */
    record SetVariables(List<VariableAssignment> assignments) implements SessionStatement {}

    /** SET TRANSACTION with no scope: the same assignments, for the next transaction only. */
    record SetNextTransaction(List<VariableAssignment> assignments) implements SessionStatement {}

    /** @param value null for DEFAULT. A bare word given to a system variable, such as ON, is text. */
    record VariableAssignment(Variable variable, @Nullable SqlNode value) {}
}
