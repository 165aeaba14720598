package io.tagus.fe.planner.scan;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.planner.context.SystemTable;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Turns a stream in a FROM clause into operators over {@link TabletScan}s. */
public interface StreamScans {
    /** For a planner that reads no streams. */
    StreamScans NONE = (request, reader) -> {
        throw ErrorCode.UNSUPPORTED.error(
                "Reading the stream '%s' is not supported", request.stream().name());
    };

    /**
     * A stream as a query names it.
     *
     * @param partitions those of its PARTITION clause; empty for all
     * @param modifier the word after {@code @}, if any
     * @param arguments the modifier's
     */
    record Request(
            Stream stream,
            List<String> partitions,
            @Nullable String modifier,
            Map<String, String> arguments) {}

    /** @param rel makes the operators, which yield the columns in order */
    record Source(List<Column> columns, Function<RelOptCluster, RelNode> rel) {}

    /** The reader's right to select from the stream has been checked. */
    Source open(Request request, SystemTable.Reader reader);

    /**
     * Replaces any leaves of this plug-in's own by operators over {@link TabletScan}s. It is called only for a query
     * that is to be run or explained, so one that is just described need not find its changes still there.
     */
    default RelNode expand(RelNode query) {
        return query;
    }
}
