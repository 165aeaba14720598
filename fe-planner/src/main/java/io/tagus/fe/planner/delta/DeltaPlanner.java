package io.tagus.fe.planner.delta;

import io.tagus.fe.catalog.model.RefreshTask.WholeQuery;
import io.tagus.fe.planner.stream.PendingRead;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;

/** Chooses how one refresh finds the rows to write, from the cheapest way to the dearest. */
public final class DeltaPlanner {
    /** Each nested join multiplies the reads of a delta. Past this, planning them costs more than they save. */
    static final int MOST_READS = 200;

    private final Shape shape;
    private final Map<Long, PendingRead> pending;
    private final RelNode stored;

    /** @param stored the view's rows, as {@link Shape#rows} has them */
    DeltaPlanner(Shape shape, Map<Long, PendingRead> pending, RelNode stored) {
        this.shape = shape;
        this.pending = pending;
        this.stored = stored;
    }

    public DeltaRows cheapest(Probe probe) {
        if (!anyChanged(shape.rows())) {
            return new DeltaRows(none(), null);
        }
        if (shape.identity() == 0) {
            // Rows with no identity cannot be compared with the stored ones, so there is no other way.
            Images images = new Images(pending, Integer.MAX_VALUE);
            return new DeltaRows(images.statement(fromChanges(images, new Premises(pending, shape.rows()))), null);
        }
        try {
            Premises premises = new Premises(pending, shape.rows());
            RelNode delta = narrowed(premises);
            Cost whole = Cost.of(fromAllRows());
            if (whole.isWellBelow(Cost.of(delta)) && Removals.areScattered(delta, probe)) {
                return whole(WholeQuery.CHANGES_SCATTERED);
            }
            premises.check(probe, whole);
            return new DeltaRows(delta, null);
        } catch (Unbounded e) {
            return whole(e.why());
        }
    }

    /** The view must have an identity. */
    public DeltaRows whole(WholeQuery why) {
        return anyChanged(shape.rows()) ? new DeltaRows(fromAllRows(), why) : new DeltaRows(none(), null);
    }

    private boolean anyChanged(RelNode query) {
        return new Images(pending, MOST_READS).anyChanged(query);
    }

    private RelNode none() {
        RelNode none = Rows.filter(stored, List.of(Rows.builder(stored).makeLiteral(false)));
        return shape.identity() == 0 ? none : Rows.tagged(none, 0);
    }

    private RelNode narrowed(Premises premises) {
        RelNode granted = premises.granted(shape.rows());
        if (!anyChanged(granted)) {
            return none();
        }
        premises.requireRepeatable(granted);
        try {
            Images images = new Images(pending, MOST_READS);
            return images.statement(fromChanges(images, premises));
        } catch (Unbounded e) {
            Images images = new Images(pending, MOST_READS);
            return images.statement(fromTouchedKeys(images, premises));
        }
    }

    private RelNode fromChanges(Images images, Premises premises) {
        RelNode rows = images.bind(premises.granted(shape.rows()));
        Totals totals = shape.totals();
        if (totals != null && Repeatability.holds(totals.input())) {
            return writes(totals.merge(
                    new Deltas(images).of(images.bind(premises.granted(totals.input()))), stored, rows, images));
        }
        // The view itself holds what a last aggregate or window was, so that need not be computed.
        if (shape.limit() != null || endsInKeyedOperator(rows) || !Repeatability.holdsButForLimits(rows)) {
            throw new Unbounded();
        }
        Delta delta = new Deltas(images).of(rows);
        return shape.identity() == 0
                ? Rows.project(delta.rel(), Rows.fields(delta.rel(), 0, delta.width()))
                : writes(lastOfEachIdentity(delta));
    }

    private RelNode fromTouchedKeys(Images images, Premises premises) {
        RelNode rows = images.bind(premises.granted(shape.rows()));
        Match touched = new Touched(images).match(rows, Focus.among(rows, shape.focus(), images));
        TopN limit = shape.limit();
        return limit == null
                ? replacing(touched.matching(stored), Narrowing.within(rows, touched))
                : replacing(stored, limit.next(rows, stored, touched));
    }

    /** For a change that may bear on every row, or that is dearer to follow. Only the rows that differ are written. */
    private RelNode fromAllRows() {
        return replacing(stored, shape.contents());
    }

    private static boolean endsInKeyedOperator(RelNode node) {
        if (node instanceof Project project) {
            return project.containsOver() || endsInKeyedOperator(project.getInput());
        }
        return node instanceof Filter filter
                ? endsInKeyedOperator(filter.getInput())
                : node instanceof Aggregate || (node instanceof SetOp set && !(set instanceof Union && set.all));
    }

    /** Pairs the rows by their identity, and keeps those that differ: the new one, or else the old one as a deletion. */
    private RelNode replacing(RelNode before, RelNode now) {
        int width = Rows.width(now);
        Product sides = new Product(List.of(Rows.tagged(now, 1), Rows.tagged(before, 1)), List.of());
        RelNode pairs = Rows.join(
                sides.inputs().get(0),
                sides.inputs().get(1),
                JoinRelType.FULL,
                Exprs.range(0, shape.identity()).stream()
                        .map(place -> Rows.same(now, sides.field(place), sides.field(width + 1 + place)))
                        .toList());
        RelBuilder builder = Rows.over(pairs);
        List<RexNode> alike = Exprs.range(shape.identity(), width + 1 - shape.identity()).stream()
                .map(place -> Rows.same(pairs, builder.field(place), builder.field(width + 1 + place)))
                .toList();
        RexNode gone = builder.isNull(builder.field(width));
        List<RexNode> row = Exprs.range(0, width).stream()
                .map(place -> builder.call(
                        SqlStdOperatorTable.CASE, gone, builder.field(width + 1 + place), builder.field(place)))
                .toList();
        RexNode deleted = builder.call(SqlStdOperatorTable.CASE, gone, Rows.number(pairs, 1), Rows.number(pairs, 0));
        return Rows.project(Rows.filter(pairs, List.of(builder.not(builder.and(alike)))), row, List.of(deleted));
    }

    /**
     * Equal rows cancel, which leaves of each identity at most the row that is stored and the row that should be. The
     * second replaces the first by its key, so the first is kept, as a deletion, only where it is alone.
     */
    private Delta lastOfEachIdentity(Delta changes) {
        if (!changes.removes()) {
            return changes;
        }
        int weight = changes.width();
        RelBuilder builder = Rows.over(changes.net());
        builder.projectPlus(builder.aggregateCall(SqlStdOperatorTable.MAX, builder.field(weight))
                .over()
                .partitionBy(builder.fields().subList(0, shape.identity()))
                .rowsUnbounded()
                .toRex());
        builder.filter(builder.equals(builder.field(weight), builder.field(weight + 1)));
        return new Delta(
                builder.project(builder.fields().subList(0, weight + 1)).build(), true);
    }

    private RelNode writes(Delta delta) {
        RelBuilder builder = Rows.over(delta.rel());
        RexNode deleted = builder.call(
                SqlStdOperatorTable.CASE,
                builder.lessThan(delta.weight(), Rows.number(stored, 0)),
                Rows.number(stored, 1),
                Rows.number(stored, 0));
        return Rows.project(delta.rel(), Rows.fields(delta.rel(), 0, delta.width()), List.of(deleted));
    }
}
