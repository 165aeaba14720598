package io.tagus.fe.planner.context;

import io.tagus.common.type.ColumnType;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a query may ask about the statement that runs it. The planner turns each answer into a constant. */
public interface SessionFacts {
    /** A value and its type. */
    record Constant(@Nullable Object value, ColumnType type) {}

    /** Null if none is selected. */
    @Nullable
    String database();

    /** What USER() gives: the name, and the address that the client came from. */
    String sessionUser();

    /** What CURRENT_USER() gives: the account that matched. */
    String currentUser();

    long connectionId();

    /** The first AUTO_INCREMENT number of the session's last write that took any; 0 before that. */
    long lastInsertId();

    ZoneId timeZone();

    /** One instant for the whole statement. */
    Instant now();

    /** @throws io.tagus.common.TagusException UNKNOWN_VARIABLE */
    Constant systemVariable(String name, boolean global);

    /** NULL if it was never set. */
    Constant userVariable(String name);

    /** The values of the {@code ?} marks, in order. All NULL while a statement is being prepared. */
    List<Constant> parameters();

    /** Adds to what SHOW WARNINGS lists for this statement. */
    void warn(String message);
}
