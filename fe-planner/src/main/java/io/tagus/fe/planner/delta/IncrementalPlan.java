package io.tagus.fe.planner.delta;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.RefreshTask.WholeQuery;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.planner.scan.Leaves;
import io.tagus.fe.planner.scan.TabletScan;
import io.tagus.fe.planner.stream.PendingRead;
import io.tagus.fe.planner.types.Types;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * How a view's query is kept up to date. Its storage has the rows' identity, which is the unique key, then the query's
 * columns, then the state. With no identity it is a duplicate-key table, to which rows are only added.
 */
public final class IncrementalPlan {
    /**
     * @param excludedTableIds the tables that are read as they are, and whose changes are not followed
     * @param partitionOutput the column of the query by which the view is partitioned. A copy of it ends the identity
     */
    public record Options(
            Set<Long> excludedTableIds, @Nullable Integer partitionOutput) {
        public static final Options NONE = new Options(Set.of(), null);
    }

    private static final Set<ErrorCode> ROW_ERRORS =
            Set.of(ErrorCode.OUT_OF_RANGE, ErrorCode.BAD_VALUE, ErrorCode.SUBQUERY_ROWS);

    private final Shape shape;
    private final Options options;

    private IncrementalPlan(Shape shape, Options options) {
        this.shape = shape;
        this.options = options;
    }

    /**
     * @param volatileCalls what lets the query give another result for the same rows
     * @throws io.tagus.common.TagusException UNSUPPORTED, naming what in the query cannot be maintained
     */
    public static IncrementalPlan of(RelNode query, List<String> volatileCalls, Options options) {
        Maintainable.check(query, volatileCalls, options.excludedTableIds());
        return new IncrementalPlan(Shape.of(query, options.partitionOutput()), options);
    }

    /** The tables whose changes are followed, each once. */
    public List<Table> inputs() {
        return Leaves.of(shape.rows(), TabletScan.class).stream()
                .map(TabletScan::table)
                .filter(table -> !options.excludedTableIds().contains(table.id()))
                .distinct()
                .toList();
    }

    public List<ColumnType> identityTypes() {
        return Types.columns(shape.rows().getRowType()).subList(0, shape.identity());
    }

    public List<ColumnType> stateTypes() {
        return Types.columns(shape.rows().getRowType())
                .subList(shape.identity() + shape.width(), Rows.width(shape.rows()));
    }

    /** All rows of the storage. */
    public RelNode rebuild() {
        return shape.contents();
    }

    /** @param pending by table id; a table that is absent has not changed */
    public DeltaPlanner delta(CatalogState state, Map<Long, PendingRead> pending, Table storage) {
        RelNode scan = TabletScan.live(shape.rows().getCluster(), state, storage, state.partitions(storage));
        RelNode stored = Rows.project(scan, Rows.fields(scan, 0, Rows.width(shape.rows())));
        return new DeltaPlanner(shape, pending, stored);
    }

    public boolean endsInLimit() {
        return shape.limit() != null;
    }

    /**
     * Why a delta may have failed where the whole query would not, if it may. Rows can leave a LIMIT whose next rows are not
     * stored. And a delta evaluates rows that the query never sees, such as a bad one that was written and then corrected.
     */
    public Optional<WholeQuery> wholeMaySucceed(TagusException error) {
        if (shape.identity() == 0) {
            return Optional.empty();
        }
        if (error.code() == ErrorCode.CONFLICT && error.getMessage().contains(TopN.RAN_SHORT)) {
            return Optional.of(WholeQuery.LIMIT_RAN_SHORT);
        }
        return isRowError(error) ? Optional.of(WholeQuery.ROW_ERROR) : Optional.empty();
    }

    static boolean isRowError(TagusException error) {
        return ROW_ERRORS.contains(error.code());
    }
}
