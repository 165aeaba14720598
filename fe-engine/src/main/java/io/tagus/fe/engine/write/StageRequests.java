package io.tagus.fe.engine.write;

import io.tagus.be.api.file.TabletFiles;
import io.tagus.be.api.write.Fold;
import io.tagus.be.api.write.Routing;
import io.tagus.be.api.write.StageRequest;
import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Schema;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.planner.QueryPlan;
import io.tagus.fe.planner.context.Storage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Tells a backend how a query's rows become a table's: which column comes from where, and which tablet takes a row.
 *
 * @param state has the partitions to route to
 * @param highest the highest AUTO_INCREMENT number in use
 * @param growth null if a row that has no partition is a bad one
 */
record StageRequests(
        Execution execution,
        CatalogState state,
        WriteTarget target,
        GeneratedValues generated,
        long highest,
        Routing.@Nullable Growth growth) {
    StageRequest of(String operationId, QueryPlan plan, OptionalDouble maxFilterRatio) {
        Table table = target.table();
        Schema schema = table.schema();
        return new StageRequest(
                execution.queryId(),
                operationId,
                generated.extend(plan.fragment()),
                table.name(),
                schema.keysFirst().stream().map(this::column).toList(),
                schema.keyCount(),
                schema.mergesRows() && target.mode() != WriteTarget.Mode.REWRITE,
                generated.place(WriteTarget.DELETE_SIGN),
                generated.place(WriteTarget.RECORD_NUMBER),
                routing(),
                maxFilterRatio,
                target.mode() == WriteTarget.Mode.DIFFERENCE ? readableBy(plan.root()) : null);
    }

    private List<TabletFiles> readableBy(@Nullable Node root) {
        List<TabletFiles> files = new ArrayList<>();
        for (Partition partition : target.routes(state)) {
            for (Tablet tablet : target.allows(partition.id()) ? state.tablets(partition) : List.<Tablet>of()) {
                if (root == null
                        || !(tablet.shared() || tablet.completeBackendIds().contains(root.id()))) {
                    throw ErrorCode.UNAVAILABLE.error(
                            "The backend that makes the rows has no replica of tablet %s", tablet.id());
                }
                files.add(Storage.tablet(tablet.id(), tablet.contents()));
            }
        }
        return files;
    }

    /** Whether a kept column may be NULL shows only when its row is merged. */
    private StageRequest.Column column(Column column) {
        Fold fold = new Folds(target).of(column);
        boolean nullable = column.nullable() || fold == Fold.KEEP;
        return new StageRequest.Column(column.name(), Storage.field(column), nullable, source(column, nullable), fold);
    }

    private StageRequest.Source source(Column column, boolean nullable) {
        OptionalInt place = generated.place(column);
        if (target.table().schema().isCounted(column) && target.mode() != WriteTarget.Mode.REWRITE) {
            boolean countsZero = !target.table().schema().primaryKey().isEmpty()
                    && target.mode() != WriteTarget.Mode.UPDATE
                    && !target.columns().contains(WriteTarget.DELETE_SIGN)
                    && !execution.session().variables().hasMode("NO_AUTO_VALUE_ON_ZERO");
            return new StageRequest.Counter(highest, place, countsZero);
        }
        if (place.isPresent()) {
            return new StageRequest.FromFragment(place.getAsInt());
        }
        Object value = column.nowOnUpdate() && target.mode().isPartial()
                ? Defaults.now(column, execution)
                : Defaults.of(column, execution);
        if (value == null && !nullable && !target.columns().contains(WriteTarget.DELETE_SIGN)) {
            throw ErrorCode.NULL_NOT_ALLOWED.error(
                    "Column '%s' of table '%s' has no default value and cannot be NULL. Give it a value.",
                    column.name(), target.table().name());
        }
        return new StageRequest.Constant(value);
    }

    private Routing routing() {
        Table table = target.table();
        Schema schema = table.schema();
        List<Column> partitionColumns = schema.columnsOf(table.partitioning().fieldIds());
        List<Column> hashColumns = schema.columnsOf(table.distribution().hashFieldIds());
        return new Routing(
                partitionColumns.stream().map(schema.keysFirst()::indexOf).toList(),
                hashColumns.stream().map(schema.keysFirst()::indexOf).toList(),
                target.routes(state).stream()
                        .sorted(Comparator.comparing(partition -> partition.bounds() instanceof Bounds.Rest))
                        .map(partition -> new Routing.Partition(
                                rule(partition, partitionColumns),
                                target.allows(partition.id()) ? partition.tabletIds() : List.of()))
                        .toList(),
                growth);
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
