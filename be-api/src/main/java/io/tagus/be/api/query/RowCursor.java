package io.tagus.be.api.query;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows, one at a time, as the Java values that {@link io.tagus.common.type.TypeKind} names. */
public interface RowCursor extends AutoCloseable {
    /** The next row, or null at the end. */
    @Nullable
    List<@Nullable Object> next();

    /** Gives the next row's values to a sink. Returns false at the end. */
    default boolean next(ValueSink sink) {
        List<@Nullable Object> row = next();
        if (row != null) {
            row.forEach(sink::value);
        }
        return row != null;
    }

    @Override
    void close();

    /** Reads all remaining rows and closes the cursor. Only for results that are known to be small. */
    default List<List<@Nullable Object>> drain() {
        try (RowCursor cursor = this) {
            List<List<@Nullable Object>> rows = new ArrayList<>();
            for (List<@Nullable Object> row = cursor.next(); row != null; row = cursor.next()) {
                rows.add(row);
            }
            return rows;
        }
    }

    /** The rows of a fragment's result. Closing the cursor closes the stream. */
    static RowCursor over(BatchStream batches) {
        return new BatchCursor(batches);
    }

    static RowCursor of(List<List<@Nullable Object>> rows) {
        Iterator<List<@Nullable Object>> remaining = rows.iterator();
        return new RowCursor() {
            @Override
            public @Nullable List<@Nullable Object> next() {
                return remaining.hasNext() ? remaining.next() : null;
            }

            @Override
            public void close() {}
        };
    }
}
