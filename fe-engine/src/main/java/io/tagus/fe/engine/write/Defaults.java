package io.tagus.fe.engine.write;

import io.tagus.common.type.Values;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.planner.context.SessionFacts;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/** What a column gets when a write gives it nothing, or DEFAULT. */
public final class Defaults {
    private Defaults() {}

    public static @Nullable Object of(Column column, SessionFacts session) {
        return column.defaultsToNow() ? now(column, session) : column.defaultValue();
    }

    /** The time of the statement, as a value of the column. */
    public static Object now(Column column, SessionFacts session) {
        // Cut rather than rounded, so that the value is never in the future.
        LocalDateTime now = LocalDateTime.ofInstant(session.now(), session.timeZone());
        return Values.convert(Values.truncate(now, column.type().scale()), column.type());
    }
}
