package io.tagus.fe.parser.statement;

/** {@code EXPLAIN [ANALYZE] [VERBOSE]} of a query, an INSERT, an UPDATE or a DELETE. */
public record Explain(Statement statement, boolean verbose, boolean analyze) implements Statement {
    public Explain(Statement statement, boolean verbose) {
        this(statement, verbose, false);
    }
}
