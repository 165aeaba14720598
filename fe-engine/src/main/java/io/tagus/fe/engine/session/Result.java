package io.tagus.fe.engine.session;

import io.tagus.be.api.query.RowCursor;
import io.tagus.fe.planner.context.OutputColumn;
import java.util.List;

/** What a statement answers. */
public sealed interface Result {
    static Result ok() {
        return new Ok(0, "");
    }

    /** Success, with no rows. */
    record Ok(long affectedRows, String info) implements Result {}

    /** Rows, produced as they are pulled. The statement lasts until the cursor is closed. */
    record Rows(List<OutputColumn> columns, RowCursor cursor) implements Result {}
}
