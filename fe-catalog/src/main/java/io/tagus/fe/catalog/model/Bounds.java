package io.tagus.fe.catalog.model;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.tagus.common.type.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that a partition holds. Values are kept as text; {@link #typed} reads them. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(Bounds.Rest.class),
    @JsonSubTypes.Type(Bounds.Range.class),
    @JsonSubTypes.Type(Bounds.Listed.class)
})
public sealed interface Bounds {
    /** What no other partition takes: all of an unpartitioned table, or a list's unlisted values. */
    record Rest() implements Bounds {}

    /**
     * Tuples from {@code lower}, up to but not including {@code upper}. NULL sorts below every value. A bound may be
     * shorter than the tuple, and is then below every tuple that it is a prefix of: an empty lower bound is no bound.
     *
     * @param upper null for MAXVALUE
     */
    record Range(List<String> lower, @Nullable List<String> upper) implements Bounds {}

    /** The listed tuples. */
    record Listed(List<List<@Nullable String>> tuples) implements Bounds {}

    /** A range's bound as values of the partition columns' types. */
    static List<Object> typed(List<String> bound, List<Column> columns) {
        List<Object> values = new ArrayList<>();
        for (int i = 0; i < bound.size(); i++) {
            values.add(Values.convert(bound.get(i), columns.get(i).type()));
        }
        return values;
    }

    /** A listed tuple as values of the partition columns' types. */
    static List<@Nullable Object> typedTuple(List<@Nullable String> tuple, List<Column> columns) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int i = 0; i < tuple.size(); i++) {
            String text = tuple.get(i);
            values.add(text == null ? null : Values.convert(text, columns.get(i).type()));
        }
        return values;
    }
}
