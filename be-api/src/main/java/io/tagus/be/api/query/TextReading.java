package io.tagus.be.api.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is done with a loaded file besides splitting it.
 *
 * @param names those of the fields, if a skipped line may give them in another order; else empty
 * @param datetimeFields the fields in which a datetime with Z or an offset is moved to {@code zone}
 * @param json null for delimited text
 */
public record TextReading(
        boolean gzip,
        List<String> names,
        List<Integer> datetimeFields,
        String zone,
        @Nullable JsonLayout json) {
    public static final TextReading PLAIN = new TextReading(false, List.of(), List.of(), "UTC", null);
}
