package io.tagus.fe.parser.statement;

/** {@code EXPLAIN [VERBOSE]} of a query, an INSERT, an UPDATE or a DELETE. */
public record Explain(Statement statement, boolean verbose) implements Statement {}
