package io.tagus.fe.planner.stream;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.catalog.stream.ConsumeStream;
import io.tagus.fe.planner.scan.StreamRead;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What one mention of a stream would consume, if its query fed an INSERT. */
public record StreamConsumption(Stream stream, List<ConsumeStream.Move> moves) implements StreamRead {
    /** The change that consumes a statement's reads. Mentions of one stream saw the same ranges, and move them once. */
    public static CatalogChange of(Collection<StreamRead> reads) {
        Map<Long, Set<ConsumeStream.Move>> byStream = new LinkedHashMap<>();
        for (StreamRead read : reads) {
            StreamConsumption consumption = (StreamConsumption) read;
            Stream stream = consumption.stream();
            if (stream.viewId() != null) {
                throw ErrorCode.INVALID.error(
                        "IVM internal table stream cannot be used in INSERT INTO: '%s' belongs to a materialized view. "
                                + "Create a stream of your own on the table.",
                        stream.name());
            }
            byStream.computeIfAbsent(stream.id(), id -> new LinkedHashSet<>()).addAll(consumption.moves());
        }
        return draft -> byStream.forEach((id, moves) -> new ConsumeStream(id, List.copyOf(moves)).applyTo(draft));
    }
}
