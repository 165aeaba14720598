package io.tagus.fe.planner.stream;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.change.Partitions;
import io.tagus.fe.catalog.model.Grant.Privilege;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.planner.context.SystemTable;
import io.tagus.fe.planner.scan.Leaves;
import io.tagus.fe.planner.scan.StreamScans;
import io.tagus.fe.planner.stream.StreamScan.Form;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.Source;

/** Gives the planner the columns and the operators of a stream that a query names. */
public final class StreamSources implements StreamScans {
    @Override
    public Source open(Request request, SystemTable.Reader reader) {
        CatalogState state = reader.state();
        Stream stream = request.stream();
        Table table = state.find(Table.class, stream.tableId())
                .orElseThrow(() -> ErrorCode.INVALID.error(
                        "Stream '%s' is stale: Base table does not exist. Drop the stream with DROP STREAM ... FORCE.",
                        stream.name()));
        if (stream.viewId() != null) {
            // Nobody chose to share this stream, and it shows more of the table than its view does.
            reader.access().check(Privilege.SELECT, state.databaseOf(table).name(), table.name());
        }
        Form form = form(request);
        List<Partition> partitions = Partitions.named(state, table, request.partitions());
        return new Source(
                StreamScan.columns(table, form), cluster -> new StreamScan(cluster, reader, stream, partitions, form));
    }

    @Override
    public RelNode expand(RelNode query) {
        return Leaves.replace(query, leaf -> leaf instanceof StreamScan scan ? StreamScanRule.apply(scan) : leaf);
    }

    private static Form form(Request request) {
        String modifier = request.modifier();
        if (modifier == null) {
            return Form.CHANGES;
        }
        Form form =
                switch (modifier) {
                    case "snapshot" -> Form.SNAPSHOT;
                    case "reset" -> Form.RESET;
                    default ->
                        throw ErrorCode.UNSUPPORTED.error(
                                "@%s is not supported on stream '%s'. A stream takes @snapshot() or @reset().",
                                modifier, request.stream().name());
                };
        if (!request.arguments().isEmpty()) {
            throw ErrorCode.INVALID.error("@%s does not accept parameters", modifier);
        }
        return form;
    }
}
