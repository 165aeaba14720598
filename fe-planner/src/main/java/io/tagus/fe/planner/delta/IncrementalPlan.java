package io.tagus.fe.planner.delta;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.planner.scan.Leaves;
import io.tagus.fe.planner.scan.TabletScan;
import io.tagus.fe.planner.stream.PendingRead;
import io.tagus.fe.planner.types.Types;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * How a view's query is kept up to date. Its storage has the rows' identity, which is the unique key, then the query's
 * columns, then the state. With no identity it is a duplicate-key table, to which rows are only added.
 */
public final class IncrementalPlan {
    private final RelNode query;
    private final Options options;
    private final Delta whole;

    /**
     * @param excludedTableIds tables that need no changelog, and are read as they are now
     * @param partitionOutput the query's column by which the view is partitioned. A copy of it ends the identity, if
     *     there is one, so that a row never changes partition under one key and a deletion finds its partition
     */
    public record Options(
            Set<Long> excludedTableIds, @Nullable Integer partitionOutput) {
        public static final Options NONE = new Options(Set.of(), null);
    }

    private IncrementalPlan(RelNode query, Options options) {
        this.query = query;
        this.options = options;
        this.whole = Deltas.FROM_EMPTY.of(query);
        inputs().forEach(ScanRule::checkChangelog);
    }

    /**
     * @param volatileCalls what lets the query give another result for the same rows
     * @throws io.tagus.common.TagusException UNSUPPORTED, naming what in the query cannot be maintained
     */
    public static IncrementalPlan of(RelNode query, List<String> volatileCalls, Options options) {
        if (!volatileCalls.isEmpty()) {
            throw Deltas.refusal("non-deterministic expression: " + String.join(", ", volatileCalls));
        }
        return new IncrementalPlan(query, options);
    }

    /** The tables whose changes the view follows, each once. */
    public List<Table> inputs() {
        return Leaves.of(query, TabletScan.class).stream()
                .map(TabletScan::table)
                .filter(table -> !options.excludedTableIds().contains(table.id()))
                .distinct()
                .toList();
    }

    public List<ColumnType> identityTypes() {
        return partitioned(whole).identityFields().stream().map(Types::of).toList();
    }

    public List<ColumnType> stateTypes() {
        return whole.stateFields().stream().map(Types::of).toList();
    }

    /** All rows of the storage. */
    public RelNode rebuild() {
        return stored(partitioned(whole), List.of());
    }

    /**
     * The rows to write to the storage. If it has an identity, a last column is 1 where a row is to be deleted.
     *
     * @param pendingByTableId a table that is absent counts as unchanged
     */
    public RelNode delta(CatalogState state, Map<Long, PendingRead> pendingByTableId, Table storage) {
        RelNode rows = TabletScan.live(query.getCluster(), state, storage, state.partitions(storage));
        RelNode kept = Rows.project(
                rows,
                List.of(
                        Rows.fields(rows, 0, whole.identity()),
                        Rows.fields(rows, identityTypes().size() + whole.width(), whole.state())));
        Delta delta = partitioned(new Deltas(new Deltas.Since(state, pendingByTableId, kept)).of(query));
        if (delta.identity() == 0) {
            return stored(delta, List.of());
        }
        Delta last = delta.form() == Delta.Form.CHANGES ? lastOfEachIdentity(delta) : delta;
        RelBuilder builder = Rows.over(last.rel());
        RexNode deleted = builder.call(
                SqlStdOperatorTable.CASE,
                builder.lessThan(last.weight(), Rows.number(rows, 0)),
                Rows.number(rows, 1),
                Rows.number(rows, 0));
        return stored(last, List.of(deleted));
    }

    private Delta partitioned(Delta delta) {
        Integer output = options.partitionOutput();
        if (output == null || delta.identity() == 0) {
            return delta;
        }
        RelNode rows = Rows.project(
                delta.rel(),
                List.of(
                        delta.ownFields(),
                        delta.identityFields(),
                        List.of(delta.ownFields().get(output)),
                        delta.stateFields(),
                        List.of(delta.weight())));
        return new Delta(rows, delta.form(), delta.identity() + 1, delta.state());
    }

    private static RelNode stored(Delta delta, List<RexNode> more) {
        return Rows.project(delta.rel(), List.of(delta.identityFields(), delta.ownFields(), delta.stateFields(), more));
    }

    /**
     * Equal rows cancel, which leaves of each identity at most the row that is stored and the row that should be. The
     * second replaces the first by its key, so the first is kept, as a deletion, only where it is alone.
     */
    private static Delta lastOfEachIdentity(Delta changes) {
        int weight = changes.rel().getRowType().getFieldCount() - 1;
        RelBuilder builder = Rows.over(changes.rel());
        builder.aggregate(builder.groupKey(Rows.fields(changes.rel(), 0, weight)), builder.sum(changes.weight()));
        builder.filter(builder.notEquals(builder.field(weight), Rows.number(changes.rel(), 0)));
        builder.projectPlus(builder.aggregateCall(SqlStdOperatorTable.MAX, builder.field(weight))
                .over()
                .partitionBy(changes.identityFields())
                .rowsUnbounded()
                .toRex());
        builder.filter(builder.equals(builder.field(weight), builder.field(weight + 1)));
        return changes.with(
                builder.project(builder.fields().subList(0, weight + 1)).build());
    }
}
