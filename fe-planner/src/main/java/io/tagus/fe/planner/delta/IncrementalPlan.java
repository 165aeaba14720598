package io.tagus.fe.planner.delta;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.planner.scan.Leaves;
import io.tagus.fe.planner.scan.TabletScan;
import io.tagus.fe.planner.stream.PendingRead;
import io.tagus.fe.planner.types.Types;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;

/**
 * How a view's query is kept up to date. Its storage has the rows' identity, which is the unique key, then the query's
 * columns, then the state. With no identity it is a duplicate-key table, to which rows are only added.
 */
public final class IncrementalPlan {
    private final RelNode query;
    private final Delta whole;

    private IncrementalPlan(RelNode query) {
        this.query = query;
        this.whole = Deltas.FROM_EMPTY.of(query);
    }

    /**
     * @param volatileCalls what lets the query give another result for the same rows
     * @throws io.tagus.common.TagusException UNSUPPORTED, naming what in the query cannot be maintained
     */
    public static IncrementalPlan of(RelNode query, List<String> volatileCalls) {
        if (!volatileCalls.isEmpty()) {
            throw Deltas.refusal("non-deterministic expression: " + String.join(", ", volatileCalls));
        }
        return new IncrementalPlan(query);
    }

    /** The table that the query reads. */
    public Table input() {
        return Leaves.of(query, TabletScan.class).get(0).table();
    }

    public List<ColumnType> identityTypes() {
        return whole.identityFields().stream().map(Types::of).toList();
    }

    public List<ColumnType> stateTypes() {
        return whole.stateFields().stream().map(Types::of).toList();
    }

    /** All rows of the storage. */
    public RelNode rebuild() {
        return stored(whole, List.of());
    }

    /** The rows to write to the storage. If it has an identity, a last column is 1 where a row is to be deleted. */
    public RelNode delta(PendingRead pending, Table storage) {
        CatalogState state = pending.state();
        RelNode rows = TabletScan.live(query.getCluster(), state, storage, state.partitions(storage));
        RelNode kept = Rows.project(
                rows,
                List.of(
                        Rows.fields(rows, 0, whole.identity()),
                        Rows.fields(rows, whole.identity() + whole.width(), whole.state())));
        Delta delta = new Deltas(new Deltas.Since(pending, kept)).of(query);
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
