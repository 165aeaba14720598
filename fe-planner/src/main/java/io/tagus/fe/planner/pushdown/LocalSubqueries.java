package io.tagus.fe.planner.pushdown;

import io.tagus.fe.planner.function.Subqueries;
import io.tagus.fe.planner.prune.Expressions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;

/**
 * Filter(Gather(a)) becomes Gather(Filter(a)) when each subquery of the condition finds, on a row's own backend, all the
 * rows that decide its value. Semi and anti joins are such filters.
 */
final class LocalSubqueries {
    private final Pushdown pushdown;
    private final Joins joins;

    LocalSubqueries(Pushdown pushdown, Joins joins) {
        this.pushdown = pushdown;
        this.joins = joins;
    }

    /** The spread rows for which the conjunct holds, if the backends can tell that. */
    Optional<Rows> filter(Rows outer, RexNode conjunct) {
        if (!Expressions.isMovable(conjunct, LocalSubqueries::hasMovableOperands)) {
            return Optional.empty();
        }
        Rewriter rewriter = new Rewriter(outer, conjunct instanceof RexSubQuery);
        RexNode condition = conjunct.accept(rewriter);
        if (rewriter.refused) {
            return Optional.empty();
        }
        Filter filter = (Filter) Conditions.filter(outer.rel(), List.of(condition));
        return Optional.of(Rows.spread(rewriter.strategy.mark(filter), rewriter.reads, outer.keys()));
    }

    private static boolean hasMovableOperands(RexNode part) {
        return part instanceof RexSubQuery subquery
                && Subqueries.comparedValues(subquery).stream().allMatch(Expressions::isMovable)
                && Subqueries.bindings(subquery).values().stream().allMatch(Expressions::isMovable);
    }

    private final class Rewriter extends RexShuttle {
        private final Rows outer;
        private final boolean nullIsFalse;
        private Reads reads;
        private Strategy strategy = Strategy.REPLICATED;
        private boolean refused;

        Rewriter(Rows outer, boolean nullIsFalse) {
            this.outer = outer;
            this.nullIsFalse = nullIsFalse;
            this.reads = outer.reads();
        }

        @Override
        public RexNode visitSubQuery(RexSubQuery subquery) {
            Map<RexDynamicParam, RexNode> bindings = Subqueries.bindings(subquery);
            Optional<Rows> colocated = bindings.isEmpty() ? membership(subquery) : correlated(subquery.rel, bindings);
            if (colocated.isPresent()) {
                strategy = Strategy.COLOCATE;
                reads = reads.and(colocated.get().reads());
                return subquery.clone(colocated.get().rel());
            }
            Optional<Reads> copies = joins.replicate(subquery.rel, bindings.keySet(), outer);
            refused |= copies.isEmpty();
            reads = reads.and(copies.orElse(Reads.NONE));
            return subquery;
        }

        /** {@code key IN (SELECT key ...)}. A NULL in any bucket turns its FALSE to NULL, which NOT IN would show. */
        private Optional<Rows> membership(RexSubQuery subquery) {
            List<RexNode> values = subquery.getOperands();
            boolean mayBeNull =
                    values.stream().anyMatch(value -> value.getType().isNullable())
                            || subquery.rel.getRowType().getFieldList().stream()
                                    .anyMatch(field -> field.getType().isNullable());
            if (!subquery.isA(SqlKind.IN) || (mayBeNull && !nullIsFalse)) {
                return Optional.empty();
            }
            List<Equality> equalities = IntStream.range(0, values.size())
                    .mapToObj(i -> new Equality(Equality.column(values.get(i)), i, false))
                    .toList();
            return Optional.of(pushdown.rows(subquery.rel)).filter(inner -> joins.colocate(outer, inner, equalities));
        }

        /** Looks for a filter that keeps only rows of the outer row's bucket. What is above it sees no others. */
        private Optional<Rows> correlated(RelNode node, Map<RexDynamicParam, RexNode> bindings) {
            if (node.getInputs().size() != 1 || !Repeatable.expressionsOf(node, bindings.keySet())) {
                return Optional.empty();
            }
            Optional<Rows> here = node instanceof Filter filter ? ofOneBucket(filter, bindings) : Optional.empty();
            return here.or(() -> correlated(node.getInput(0), bindings)
                    .map(below -> Rows.spread(
                            node.copy(node.getTraitSet(), List.of(below.rel())), below.reads(), List.of())));
        }

        private Optional<Rows> ofOneBucket(Filter filter, Map<RexDynamicParam, RexNode> bindings) {
            List<RexNode> conjuncts = RelOptUtil.conjunctions(filter.getCondition());
            List<Equality> equalities =
                    Equality.among(conjuncts, side -> Equality.column(bindings.get(side)), Equality::column);
            if (equalities.isEmpty()) {
                return Optional.empty();
            }
            List<RexNode> own =
                    conjuncts.stream().filter(Expressions::isMovable).toList();
            conjuncts.removeAll(own);
            Rows inner = pushdown.rows(Conditions.filter(filter.getInput(), own));
            return joins.colocate(outer, inner, equalities)
                    ? Optional.of(inner.filtered(Conditions.filter(inner.rel(), conjuncts)))
                    : Optional.empty();
        }
    }
}
