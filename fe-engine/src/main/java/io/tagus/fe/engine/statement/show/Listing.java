package io.tagus.fe.engine.statement.show;

import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.parser.statement.Show;

/** Makes the rows of one kind of SHOW: all that the user may see, before LIKE, WHERE, ORDER BY and LIMIT. */
@FunctionalInterface
public interface Listing {
    Report list(Show show, Execution execution);
}
