package io.tagus.fe.planner.delta;

import io.tagus.fe.planner.stream.PendingRead;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;

/**
 * Chooses how one refresh finds the rows to write, from the cheapest way to the dearest.
 *
 * @param stored the view's rows, as {@link Shape#rows} has them
 */
record DeltaPlanner(Shape shape, Map<Long, PendingRead> pending, RelNode stored) {
    /** Each nested join multiplies the reads of a delta. Past this, planning them costs more than they save. */
    private static final int MOST_READS = 200;
    /** @param whole whether to run the whole query. The view must then have an identity */
    RelNode statement(boolean whole) {
        if (!new Images(pending, MOST_READS).anyChanged(shape.rows())) {
            RelNode none = Rows.filter(stored, List.of(Rows.builder(stored).makeLiteral(false)));
            return shape.identity() == 0 ? none : Rows.tagged(none, 0);
        }
        if (whole) {
            return fromAllRows();
        }
        if (shape.identity() == 0) {
            // Rows with no identity cannot be compared with the stored ones, so there is no other way.
            Images images = new Images(pending, Integer.MAX_VALUE);
            return images.statement(fromChanges(images));
        }
        return attempt(this::fromChanges)
                .or(() -> attempt(this::fromTouchedKeys))
                .orElseGet(this::fromAllRows);
    }

    private Optional<RelNode> attempt(Function<Images, RelNode> way) {
        Images images = new Images(pending, MOST_READS);
        try {
            return Optional.of(images.statement(way.apply(images)));
        } catch (Unbounded e) {
            return Optional.empty();
        }
    }

    private RelNode fromChanges(Images images) {
        RelNode rows = bound(images, shape.rows());
        Totals totals = shape.totals();
        if (totals != null && Repeatability.holds(totals.input())) {
            return writes(totals.merge(new Deltas(images).of(bound(images, totals.input())), stored, rows, images));
        }
        // The view itself holds what a last aggregate or window was, so that need not be computed.
        if (shape.limit() != null || endsInKeyedOperator(rows) || !Repeatability.holds(rows)) {
            throw new Unbounded();
        }
        Delta delta = new Deltas(images).of(rows);
        return shape.identity() == 0
                ? Rows.project(delta.rel(), Rows.fields(delta.rel(), 0, delta.width()))
                : writes(lastOfEachIdentity(delta));
    }

    private RelNode fromTouchedKeys(Images images) {
        RelNode rows = bound(images, shape.rows());
        Match touched = new Touched(images).match(rows, Focus.among(rows, shape.focus(), images));
        TopN limit = shape.limit();
        return limit == null
                ? replacing(touched.matching(stored), Narrowing.within(rows, touched))
                : replacing(stored, limit.next(rows, stored, touched));
    }

    /** For a change that may bear on every row, such as one of a scalar subquery. Only the rows that differ are written. */
    private RelNode fromAllRows() {
        TopN limit = shape.limit();
        return replacing(stored, limit == null ? shape.rows() : limit.limited(shape.rows()));
    }

    private static RelNode bound(Images images, RelNode query) {
        return images.bind(OuterJoinRule.withoutFullJoins(query));
    }

    private static boolean endsInKeyedOperator(RelNode node) {
        if (node instanceof Project project) {
            return project.containsOver() || endsInKeyedOperator(project.getInput());
        }
        return node instanceof Filter filter
                ? endsInKeyedOperator(filter.getInput())
                : node instanceof Aggregate || (node instanceof SetOp set && !(set instanceof Union && set.all));
    }

    private RelNode replacing(RelNode before, RelNode now) {
        return writes(lastOfEachIdentity(Delta.between(before, now)));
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
        RelBuilder builder = Rows.over(changes.rel());
        builder.aggregate(builder.groupKey(Rows.fields(changes.rel(), 0, weight)), builder.sum(changes.weight()));
        builder.filter(builder.notEquals(builder.field(weight), Rows.number(stored, 0)));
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
