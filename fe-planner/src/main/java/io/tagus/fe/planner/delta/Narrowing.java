package io.tagus.fe.planner.delta;

import io.tagus.fe.planner.function.Subqueries;
import io.tagus.fe.planner.scan.Leaves;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.util.ImmutableBitSet;

/** Carries a {@link Match} down to the tables, so that an operator computes little more than the rows that meet it. */
final class Narrowing {
    private Narrowing() {}

    /** Exactly the operator's rows that meet the condition. */
    static RelNode within(RelNode node, Match match) {
        RelNode narrowed = pushed(node, match);
        return match.matching(Leaves.of(node).size() > 1 ? Source.sharing(narrowed) : narrowed);
    }

    /** The same, for keys of which there are usually none. Even a table that they cannot narrow is then not read. */
    static RelNode withinIfAny(RelNode node, Match match) {
        Match any = new Match(match.keys(), List.of());
        return Source.replace(
                within(node, match), source -> source.matches().isEmpty() ? source.narrowed(any) : source);
    }

    /** Operators that give the right rows where the condition holds. Elsewhere they may give any. */
    static RelNode pushed(RelNode node, Match match) {
        if (match.terms().isEmpty()) {
            return node;
        }
        if (node instanceof Source source) {
            Match own = match.keep(
                    value -> Exprs.isPlain(value) && !Exprs.columns(value).isEmpty());
            return own.terms().isEmpty() ? source : source.narrowed(own);
        }
        if (node instanceof Project project) {
            return project(project, match.substitute(project.getProjects()::get).keep(Narrowing::isMovable));
        }
        if (node instanceof Filter filter) {
            Match wider = match.map(value -> Exprs.equivalents(value, Exprs.of(filter)));
            return inSubqueries(filter, List.of(pushed(filter.getInput(), wider)), wider);
        }
        if (node instanceof Join join) {
            return join(join, match);
        }
        if (node instanceof Aggregate aggregate) {
            Match keys = match.keep(value -> Exprs.commonKeys(aggregate).contains(Exprs.columns(value)))
                    .substitute(place -> Touched.groupKey(aggregate, place));
            return node.copy(node.getTraitSet(), List.of(pushed(aggregate.getInput(), keys)));
        }
        Match below =
                node instanceof Sort ? match.keep(value -> Exprs.columns(value).isEmpty()) : match;
        return node.getInputs().isEmpty()
                ? node
                : node.copy(
                        node.getTraitSet(),
                        node.getInputs().stream()
                                .map(input -> pushed(input, below.substitute(place -> Rows.field(input, place))))
                                .toList());
    }

    /** An outer column counts as a constant here, until a filter equates it with a column. */
    private static boolean isMovable(RexNode value) {
        return Exprs.isPlain(value) || value instanceof RexDynamicParam;
    }

    /** A window needs whole partitions. */
    private static RelNode project(Project project, Match match) {
        Match kept = project.containsOver()
                ? match.keep(value -> value instanceof RexDynamicParam
                        || Exprs.partitionKeys(project).contains(value))
                : match;
        return inSubqueries(project, List.of(pushed(project.getInput(), kept)), kept);
    }

    /** A padded side may lose only the rows that no wanted row of the other side joins. */
    private static RelNode join(Join join, Match match) {
        int split = Rows.width(join.getLeft());
        Product sides = new Product(join.getInputs(), List.of());
        ImmutableBitSet left = ImmutableBitSet.range(split);
        ImmutableBitSet right = ImmutableBitSet.range(split, sides.width());
        ImmutableBitSet kept =
                switch (join.getJoinType()) {
                    case INNER -> left.union(right);
                    case LEFT -> left;
                    case RIGHT -> right;
                    default -> ImmutableBitSet.of();
                };
        Match wider = match.keep(value -> kept.contains(Exprs.columns(value)))
                .substitute(sides::field)
                .map(value -> Exprs.equivalents(value, Exprs.of(join)));
        // Under an outer join, the condition says nothing of the kept side's own rows.
        Match forKept = join.getJoinType() == JoinRelType.INNER ? wider : match;
        List<RelNode> inputs = new ArrayList<>();
        for (ImmutableBitSet side : List.of(left, right)) {
            Match own = (kept.contains(side) ? forKept : wider).keep(value -> side.contains(Exprs.columns(value)));
            inputs.add(pushed(join.getInput(inputs.size()), own.substitute(sides::local)));
        }
        return join.copy(join.getTraitSet(), inputs);
    }

    /** A subquery is only asked about the outer rows that meet the condition. */
    private static RelNode inSubqueries(RelNode node, List<RelNode> inputs, Match match) {
        List<RexNode> conjuncts = node instanceof Filter ? Exprs.of(node) : List.of();
        return node.copy(node.getTraitSet(), inputs).accept(new RexShuttle() {
            @Override
            public RexNode visitSubQuery(RexSubQuery subquery) {
                Optional<Link> link = Link.byValue(subquery, conjuncts);
                Match inner = match.map(value -> {
                    List<RexNode> same = new ArrayList<>();
                    Subqueries.bindings(subquery).forEach((parameter, bound) -> {
                        if (bound.equals(value)) {
                            same.add(parameter);
                        }
                    });
                    link.filter(found -> found.outer().contains(value))
                            .ifPresent(found ->
                                    same.add(found.values().get(found.outer().indexOf(value))));
                    return same;
                });
                return subquery.clone(pushed(subquery.rel, inner));
            }
        });
    }
}
