package io.tagus.fe.planner.emit;

import org.apache.calcite.rel.RelNode;

/** Writes a tree as one DuckDB SELECT. */
public final class SqlEmitter {
    public String emit(RelNode root) {
        throw new UnsupportedOperationException();
    }
}
