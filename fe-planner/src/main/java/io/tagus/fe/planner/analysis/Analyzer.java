package io.tagus.fe.planner.analysis;

import io.tagus.fe.planner.context.SessionFacts;
import org.apache.calcite.sql.SqlNode;

/** Turns a parsed query into relational algebra. */
public final class Analyzer {
    public AnalyzedQuery analyze(SqlNode query, SessionFacts session, TableResolver tables) {
        throw new UnsupportedOperationException();
    }
}
