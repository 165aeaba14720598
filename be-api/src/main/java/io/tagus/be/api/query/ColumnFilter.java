package io.tagus.be.api.query;

import io.tagus.be.api.file.Field;
import java.util.List;

/**
 * A test of one column against constants, by which a scan can skip row groups. Text is compared by its bytes.
 *
 * @param values one or more for IN, one for a comparison, and none otherwise. Values that are not of the column's kind
 *     (exact number, date, time, text or boolean) skip nothing
 */
public record ColumnFilter(Field.Stored field, Test test, List<Object> values) {
    /** What the column's value must be. */
    public enum Test {
        IN,
        LESS,
        AT_MOST,
        GREATER,
        AT_LEAST,
        IS_NULL,
        IS_NOT_NULL
    }
}
