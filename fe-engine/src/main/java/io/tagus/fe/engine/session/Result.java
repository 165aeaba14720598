package io.tagus.fe.engine.session;

import io.tagus.be.api.query.RowCursor;
import io.tagus.fe.planner.context.OutputColumn;
import java.util.List;

/** What a statement answers. */
public sealed interface Result {
    static Result ok() {
        return new Ok(0, "");
    }

    /**
     * Success, with no rows.
     *
     * @param insertId the first AUTO_INCREMENT number that the statement gave a row, or 0
     */
    record Ok(long affectedRows, String info, long insertId) implements Result {
        public Ok(long affectedRows, String info) {
            this(affectedRows, info, 0);
        }
    }

    /** Rows, produced as they are pulled. The statement lasts until the cursor is closed. */
    record Rows(List<OutputColumn> columns, RowCursor cursor) implements Result {}
}
