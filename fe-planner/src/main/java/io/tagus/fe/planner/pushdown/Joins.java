package io.tagus.fe.planner.pushdown;

import io.tagus.fe.planner.scan.Leaves;
import io.tagus.fe.planner.scan.TabletScan;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;

/** Join(Gather(a), Gather(b)) becomes Gather(Join(a, b)) when each row finds all its matches on its own backend. */
final class Joins {
    private final Locality locality;

    Joins(Locality locality) {
        this.locality = locality;
    }

    /** A join that is yet to be made. Its condition is movable. */
    record Pair(Rows left, Rows right, JoinRelType type, RexNode condition) {
        List<Equality> equalities() {
            int width = left.width();
            return Equality.among(
                    RelOptUtil.conjunctions(condition),
                    side -> Equality.column(side) < width ? Equality.column(side) : -1,
                    side -> Equality.column(side) - width);
        }

        LogicalJoin over(RelNode leftInput, RelNode rightInput) {
            return LogicalJoin.create(leftInput, rightInput, List.of(), condition, Set.of(), type);
        }
    }

    /** Both sides stay spread, if matching rows share a bucket and each bucket is read on one backend. */
    Optional<Rows> colocated(Pair pair) {
        Rows left = pair.left();
        Rows right = pair.right();
        if (!colocate(left, right, pair.equalities())) {
            return Optional.empty();
        }
        return Optional.of(Rows.spread(
                Strategy.COLOCATE.mark(pair.over(left.rel(), right.rel())),
                left.reads().and(right.reads()),
                Stream.concat(leftKeys(pair).stream(), rightKeys(pair).stream()).toList()));
    }

    /**
     * One side stays spread, and each backend reads all of the other. That must not be a side whose rows come out
     * without a match, or once for all their matches, since each backend would yield them.
     */
    Optional<Rows> replicated(Pair pair) {
        if (pair.equalities().isEmpty()) {
            // Such a join tends to yield more rows than its inputs have.
            return Optional.empty();
        }
        Rows left = pair.left();
        Rows right = pair.right();
        Optional<Rows> besideLeft = pair.type().generatesNullsOnLeft()
                ? Optional.empty()
                : replicate(right.whole(), Set.of(), left)
                        .map(copies -> Rows.spread(
                                Strategy.REPLICATED.mark(pair.over(left.rel(), right.whole())),
                                left.reads().and(copies),
                                leftKeys(pair)));
        if (besideLeft.isPresent() || (pair.type() != JoinRelType.INNER && pair.type() != JoinRelType.RIGHT)) {
            return besideLeft;
        }
        return replicate(left.whole(), Set.of(), right)
                .map(copies -> Rows.spread(
                        Strategy.REPLICATED.mark(pair.over(left.whole(), right.rel())),
                        right.reads().and(copies),
                        rightKeys(pair)));
    }

    /** Has the rows for which the equalities hold read on the same backend, if that can be done. */
    boolean colocate(Rows left, Rows right, List<Equality> equalities) {
        return left.keys().stream()
                        .anyMatch(key -> right.keys().stream().anyMatch(other -> key.meets(other, equalities)))
                && locality.keepBucketsTogether(left.reads().and(right.reads()).spread());
    }

    /**
     * Has the query run whole wherever the given rows are, if that can be done.
     *
     * @param parameters the columns of those rows that it may read
     * @return what it adds to their reads
     */
    Optional<Reads> replicate(RelNode query, Set<RexDynamicParam> parameters, Rows beside) {
        if (!beside.isSpread() || !Repeatable.rows(query, parameters)) {
            return Optional.empty();
        }
        List<TabletScan> spread = beside.reads().spread();
        List<TabletScan> whole = Leaves.of(query, TabletScan.class);
        return locality.keepBeside(spread, whole)
                ? Optional.of(new Reads(
                        List.of(),
                        whole.stream().map(scan -> new Reads.Copy(scan, spread)).toList()))
                : Optional.empty();
    }

    private static List<HashKey> leftKeys(Pair pair) {
        return padded(pair.left().keys(), pair.type().generatesNullsOnLeft());
    }

    private static List<HashKey> rightKeys(Pair pair) {
        return pair.type().projectsRight()
                ? padded(
                        pair.right().keysMoved(column -> column + pair.left().width()),
                        pair.type().generatesNullsOnRight())
                : List.of();
    }

    private static List<HashKey> padded(List<HashKey> keys, boolean padded) {
        return padded ? keys.stream().map(HashKey::withPadding).toList() : keys;
    }
}
