package io.tagus.fe.parser.statement;

import org.apache.calcite.sql.SqlNode;

/** SELECT, with any WITH and set operations around it. */
public record Query(SqlNode query) implements Statement {}
