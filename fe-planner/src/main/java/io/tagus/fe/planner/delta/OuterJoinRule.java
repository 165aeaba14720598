package io.tagus.fe.planner.delta;

import io.tagus.fe.planner.scan.Leaves;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * An outer join changes by the changes of its kept side, joined with the other as it is now, and by what the other's
 * changes do to the kept rows that were there. Only the second needs the touched join keys computed twice.
 */
record OuterJoinRule(Deltas deltas) {
    /** A full join is a left one, and the padded rows of a right one. No other rule then meets one. */
    static RelNode withoutFullJoins(RelNode node) {
        RelNode rebuilt = Leaves.rebuild(
                node,
                node.getInputs().stream().map(OuterJoinRule::withoutFullJoins).toList(),
                OuterJoinRule::withoutFullJoins);
        if (!(rebuilt instanceof Join join) || join.getJoinType() != JoinRelType.FULL) {
            return rebuilt;
        }
        int mark = Rows.width(join.getLeft());
        RelNode right = rejoined(join, Rows.tagged(join.getLeft(), 1), join.getRight(), JoinRelType.RIGHT, mark);
        RelNode padded = Rows.filter(right, List.of(Rows.over(right).isNull(Rows.field(right, mark))));
        RelNode left = Rows.join(join.getLeft(), join.getRight(), JoinRelType.LEFT, Exprs.of(join));
        return Rows.typedAs(Rows.union(List.of(left, Rows.project(padded, without(padded, mark)))), join.getRowType());
    }

    Delta apply(Join join) {
        boolean keepsLeft = join.getJoinType() == JoinRelType.LEFT;
        RelNode kept = keepsLeft ? join.getLeft() : join.getRight();
        RelNode other = keepsLeft ? join.getRight() : join.getLeft();
        List<Delta> terms = new ArrayList<>();
        if (Source.changes(kept)) {
            Delta changes = deltas.of(kept);
            int weight = keepsLeft ? Rows.width(kept) : Rows.width(join);
            RelNode joined = rejoined(
                    join,
                    keepsLeft ? changes.rel() : other,
                    keepsLeft ? other : changes.rel(),
                    join.getJoinType(),
                    weight);
            terms.add(new Delta(
                    Rows.project(joined, without(joined, weight), List.of(Rows.field(joined, weight))),
                    changes.removes()));
        }
        if (Source.changes(other) || Link.changesInSubqueries(Exprs.of(join))) {
            RelNode old = Source.before(kept);
            RelNode frozen = join.copy(join.getTraitSet(), keepsLeft ? List.of(old, other) : List.of(other, old));
            int first = keepsLeft ? 0 : Rows.width(other);
            terms.add(deltas.recomputed(frozen, keys(join, ImmutableBitSet.range(first, first + Rows.width(kept)))));
        }
        return Delta.union(terms);
    }

    /** The kept side's columns in the condition's equalities, or with none, in any of it. */
    private static List<RexNode> keys(Join join, ImmutableBitSet kept) {
        List<RexNode> equalities = Exprs.of(join).stream()
                .filter(conjunct -> conjunct.isA(SqlKind.EQUALS) && !kept.contains(Exprs.columns(conjunct)))
                .toList();
        ImmutableBitSet equated = Exprs.columns(equalities).intersect(kept);
        return Rows.fields(
                join, (equated.isEmpty() ? Exprs.columns(join.getCondition()).intersect(kept) : equated).asList());
    }

    /** A join on the same condition, of inputs that have one more column between them. */
    private static RelNode rejoined(Join join, RelNode left, RelNode right, JoinRelType type, int extra) {
        Product sides = new Product(List.of(left, right), List.of());
        return Rows.join(
                left,
                right,
                type,
                Exprs.substitute(Exprs.of(join), place -> sides.field(place < extra ? place : place + 1)));
    }

    private static List<RexNode> without(RelNode rows, int place) {
        List<RexNode> fields = new ArrayList<>(Rows.fields(rows));
        fields.remove(place);
        return fields;
    }
}
