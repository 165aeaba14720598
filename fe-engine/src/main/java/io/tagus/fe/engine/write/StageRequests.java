package io.tagus.fe.engine.write;

import io.tagus.be.api.write.Routing;
import io.tagus.be.api.write.StageRequest;
import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Schema;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.planner.QueryPlan;
import io.tagus.fe.planner.context.Storage;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/** Tells a backend how a query's rows become a table's: which column comes from where, and which tablet takes a row. */
final class StageRequests {
    private StageRequests() {}

    static StageRequest of(
            Execution execution,
            String operationId,
            WriteTarget target,
            QueryPlan plan,
            OptionalDouble maxFilterRatio) {
        Table table = target.table();
        if (plan.columns().size() != target.columns().size()) {
            throw ErrorCode.VALUE_COUNT.error(
                    "Column count doesn't match value count: %s columns of table '%s' are written, and the query has %s",
                    target.columns().size(), table.name(), plan.columns().size());
        }
        Schema schema = table.schema();
        return new StageRequest(
                execution.queryId(),
                operationId,
                plan.fragment(),
                table.name(),
                schema.columns().stream()
                        .map(column -> new StageRequest.Column(
                                column.name(),
                                Storage.field(column),
                                column.nullable(),
                                source(execution, target, column)))
                        .toList(),
                schema.keyCount(),
                schema.isUnique(),
                place(target, WriteTarget.DELETE_SIGN),
                place(target, WriteTarget.RECORD_NUMBER),
                routing(execution.state(), target),
                maxFilterRatio);
    }

    private static StageRequest.Source source(Execution execution, WriteTarget target, Column column) {
        OptionalInt place = place(target, column);
        if (place.isPresent()) {
            return new StageRequest.FromFragment(place.getAsInt());
        }
        Object value = Defaults.of(column, execution);
        if (value == null && !column.nullable() && !target.columns().contains(WriteTarget.DELETE_SIGN)) {
            throw ErrorCode.NULL_NOT_ALLOWED.error(
                    "Column '%s' of table '%s' has no default value and cannot be NULL. Give it a value.",
                    column.name(), target.table().name());
        }
        return new StageRequest.Constant(value);
    }

    private static OptionalInt place(WriteTarget target, Column column) {
        int place = target.columns().indexOf(column);
        return place < 0 ? OptionalInt.empty() : OptionalInt.of(place);
    }

    private static Routing routing(CatalogState state, WriteTarget target) {
        Table table = target.table();
        Schema schema = table.schema();
        List<Column> partitionColumns = schema.columnsOf(table.partitioning().fieldIds());
        List<Column> hashColumns = schema.columnsOf(table.distribution().hashFieldIds());
        return new Routing(
                partitionColumns.stream().map(schema.columns()::indexOf).toList(),
                hashColumns.stream().map(schema.columns()::indexOf).toList(),
                target.routes(state).stream()
                        .sorted(Comparator.comparing(partition -> partition.bounds() instanceof Bounds.Rest))
                        .map(partition -> new Routing.Partition(
                                rule(partition, partitionColumns),
                                target.allows(partition.id()) ? partition.tabletIds() : List.of()))
                        .toList());
    }

    private static Routing.Rule rule(Partition partition, List<Column> columns) {
        if (partition.bounds() instanceof Bounds.Range range) {
            List<String> upper = range.upper();
            return new Routing.Range(
                    Bounds.typed(range.lower(), columns), upper == null ? null : Bounds.typed(upper, columns));
        }
        if (partition.bounds() instanceof Bounds.Listed listed) {
            return new Routing.In(listed.tuples().stream()
                    .map(tuple -> Bounds.typedTuple(tuple, columns))
                    .toList());
        }
        return new Routing.Any();
    }
}
