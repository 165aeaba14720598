package io.tagus.fe.catalog.change;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.common.type.Values;
import io.tagus.fe.catalog.model.Column;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads and prints the values in partition bounds. */
public final class PartitionValues {
    private PartitionValues() {}

    public static Object read(String partition, String text, Column column) {
        try {
            return Values.convert(text, column.type());
        } catch (TagusException e) {
            throw ErrorCode.INVALID.causedBy(
                    e, "Invalid value of partition '%s' for column '%s': %s", partition, column.name(), e.getMessage());
        }
    }

    static String print(List<? extends @Nullable Object> tuple) {
        return tuple.stream()
                .map(value -> value == null ? "NULL" : "\"" + value + "\"")
                .collect(Collectors.joining(", ", "(", ")"));
    }
}
