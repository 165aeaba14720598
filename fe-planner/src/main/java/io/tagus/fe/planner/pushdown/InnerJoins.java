package io.tagus.fe.planner.pushdown;

import io.tagus.fe.planner.prune.Expressions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Takes a filter and the inner joins under it as one set of inputs and conditions, since {@code FROM a, b, c WHERE ...}
 * may name two colocated tables in any order. Inputs that can be joined on the backends are joined first, and each
 * condition is applied as early as it can be. The root does the rest.
 */
final class InnerJoins {
    private final Pushdown pushdown;
    private final Joins joins;
    private final LocalSubqueries subqueries;

    InnerJoins(Pushdown pushdown, Joins joins, LocalSubqueries subqueries) {
        this.pushdown = pushdown;
        this.joins = joins;
        this.subqueries = subqueries;
    }

    /** One input, or several that have been joined. Its columns are those of the whole at the given places. */
    private record Part(Rows rows, List<Integer> places) {}

    static boolean canReorder(RelNode node) {
        return node instanceof Join join
                && join.getJoinType() == JoinRelType.INNER
                && Expressions.isMovable(join.getCondition());
    }

    /** @param node a filter, or a join that {@link #canReorder} */
    Rows apply(RelNode node) {
        return new Block(node).rows();
    }

    private final class Block {
        private final RelNode original;
        private final List<Part> parts = new ArrayList<>();

        /** The conjuncts that no part has applied yet, over the columns of the whole. */
        private final List<RexNode> pending = new ArrayList<>();

        Block(RelNode original) {
            this.original = original;
            if (original instanceof Filter filter) {
                add(filter.getInput(), 0);
                pending.addAll(RelOptUtil.conjunctions(filter.getCondition()));
            } else {
                add(original, 0);
            }
        }

        Rows rows() {
            parts.replaceAll(this::filtered);
            while (joinTwo(joins::colocated) || joinTwo(joins::replicated)) {
                parts.replaceAll(this::filtered);
            }
            parts.replaceAll(this::filteredBySubqueries);
            Part first = parts.get(0);
            if (parts.size() == 1 && pending.isEmpty() && first.rows().isSpread()) {
                return isInOrder(first.places())
                        ? first.rows()
                        : Pushdown.project(inOrder(first.rows().rel(), first.places()), first.rows())
                                .orElseThrow();
            }
            return Rows.onRoot(finishOnRoot(), original);
        }

        private void add(RelNode node, int offset) {
            if (canReorder(node)) {
                Join join = (Join) node;
                add(join.getLeft(), offset);
                add(join.getRight(), offset + join.getLeft().getRowType().getFieldCount());
                pending.addAll(
                        RelOptUtil.conjunctions(Conditions.renumber(join.getCondition(), column -> column + offset)));
            } else {
                Rows rows = pushdown.rows(node);
                parts.add(new Part(
                        rows,
                        IntStream.range(offset, offset + rows.width()).boxed().toList()));
            }
        }

        private Part filtered(Part part) {
            if (!part.rows().isSpread()) {
                return part;
            }
            List<RexNode> own = movableWithin(part.places());
            pending.removeAll(own);
            RelNode filter = Conditions.filter(part.rows().rel(), over(part.places(), own));
            return new Part(part.rows().filtered(filter), part.places());
        }

        private Part filteredBySubqueries(Part part) {
            Rows rows = part.rows();
            for (RexNode conjunct : rows.isSpread() ? within(part.places()) : List.<RexNode>of()) {
                Optional<Rows> kept = subqueries.filter(rows, Conditions.renumber(conjunct, part.places()::indexOf));
                if (kept.isPresent()) {
                    rows = kept.get();
                    pending.remove(conjunct);
                }
            }
            return new Part(rows, part.places());
        }

        /** Replaces the first two parts that the rule can join by their join. */
        private boolean joinTwo(Function<Joins.Pair, Optional<Rows>> rule) {
            for (int left = 0; left < parts.size(); left++) {
                for (int right = left + 1; right < parts.size(); right++) {
                    Optional<Part> joined = join(parts.get(left), parts.get(right), rule);
                    if (joined.isPresent()) {
                        parts.set(left, joined.get());
                        parts.remove(right);
                        return true;
                    }
                }
            }
            return false;
        }

        private Optional<Part> join(Part left, Part right, Function<Joins.Pair, Optional<Rows>> rule) {
            List<Integer> places = Stream.concat(left.places().stream(), right.places().stream())
                    .toList();
            List<RexNode> on = movableWithin(places);
            RexNode condition = Conditions.all(original.getCluster().getRexBuilder(), over(places, on));
            Optional<Rows> joined = rule.apply(new Joins.Pair(left.rows(), right.rows(), JoinRelType.INNER, condition));
            joined.ifPresent(rows -> pending.removeAll(on));
            return joined.map(rows -> new Part(rows, places));
        }

        private RelNode finishOnRoot() {
            Part all = parts.get(0);
            for (Part next : parts.subList(1, parts.size())) {
                all = join(
                                all,
                                next,
                                pair -> Optional.of(Rows.onRoot(
                                        pair.over(
                                                pair.left().gathered(),
                                                pair.right().gathered()),
                                        original)))
                        .orElseThrow();
            }
            RelNode rows = all.rows().gathered();
            if (!pending.isEmpty()) {
                rows = pushdown.withSubqueriesGathered(Conditions.filter(rows, over(all.places(), pending)));
            }
            return isInOrder(all.places()) ? rows : inOrder(rows, all.places());
        }

        private List<RexNode> movableWithin(List<Integer> places) {
            return within(places).stream().filter(Expressions::isMovable).toList();
        }

        private List<RexNode> within(List<Integer> places) {
            ImmutableBitSet columns = ImmutableBitSet.of(places);
            return pending.stream()
                    .filter(conjunct -> columns.contains(RelOptUtil.InputFinder.bits(conjunct)))
                    .toList();
        }
    }

    private static List<RexNode> over(List<Integer> places, List<RexNode> conjuncts) {
        return conjuncts.stream()
                .map(conjunct -> Conditions.renumber(conjunct, places::indexOf))
                .toList();
    }

    private static boolean isInOrder(List<Integer> places) {
        return IntStream.range(0, places.size()).allMatch(place -> places.get(place) == place);
    }

    /** Puts the columns where the operators above expect them. */
    private static Project inOrder(RelNode rows, List<Integer> places) {
        List<RexInputRef> columns = IntStream.range(0, places.size())
                .mapToObj(place -> RexInputRef.of(places.indexOf(place), rows.getRowType()))
                .toList();
        return LogicalProject.create(rows, List.of(), columns, (List<String>) null, Set.of());
    }
}
