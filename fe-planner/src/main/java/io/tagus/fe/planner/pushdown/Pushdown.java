package io.tagus.fe.planner.pushdown;

import io.tagus.fe.planner.prune.Expressions;
import io.tagus.fe.planner.scan.Leaves;
import io.tagus.fe.planner.scan.TabletScan;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;

/** Applies the rules to a query, from its scans up. */
public final class Pushdown {
    private final Joins joins;
    private final InnerJoins innerJoins;
    private final WholeAggregate wholeAggregate;
    private final PartialAggregate partialAggregate;

    /** A subquery that cannot run beside its outer rows is visited again, which must not double at each level. */
    private final IdentityHashMap<RelNode, Rows> visited = new IdentityHashMap<>();

    private Pushdown(Locality locality) {
        this.joins = new Joins(locality);
        this.innerJoins = new InnerJoins(this, joins, new LocalSubqueries(this, joins));
        this.wholeAggregate = new WholeAggregate(locality);
        this.partialAggregate = new PartialAggregate(locality);
    }

    /** The same rows, from operators that have every {@link TabletScan} under a {@link Gather}. */
    public static RelNode apply(RelNode query, Locality locality) {
        return new Pushdown(locality).gathered(query);
    }

    Rows rows(RelNode node) {
        Rows rows = visited.get(node);
        if (rows == null) {
            rows = pushed(node).orElseGet(() -> Rows.onRoot(onRoot(node), node));
            visited.put(node, rows);
        }
        return rows;
    }

    /** An operator of the root, over inputs that are there already. */
    RelNode withSubqueriesGathered(RelNode node) {
        return Leaves.rebuild(node, node.getInputs(), this::gathered);
    }

    private RelNode gathered(RelNode node) {
        return rows(node).gathered();
    }

    private RelNode onRoot(RelNode node) {
        return Leaves.rebuild(
                node, node.getInputs().stream().map(this::gathered).toList(), this::gathered);
    }

    private Optional<Rows> pushed(RelNode node) {
        if (node instanceof TabletScan scan) {
            return Optional.of(Rows.spread(
                    scan,
                    new Reads(List.of(scan), List.of()),
                    HashKey.of(scan).stream().toList()));
        }
        if (node instanceof Filter || InnerJoins.canReorder(node)) {
            return Optional.of(innerJoins.apply(node));
        }
        List<Rows> inputs = node.getInputs().stream().map(this::rows).toList();
        if (node instanceof Project project) {
            return project(project, inputs.get(0));
        }
        if (node instanceof Join join && Expressions.isMovable(join.getCondition())) {
            Joins.Pair pair = new Joins.Pair(inputs.get(0), inputs.get(1), join.getJoinType(), join.getCondition());
            return joins.colocated(pair).or(() -> joins.replicated(pair));
        }
        if (node instanceof Aggregate aggregate && inputs.get(0).isSpread()) {
            return wholeAggregate
                    .apply(aggregate, inputs.get(0))
                    .or(() -> partialAggregate.apply(aggregate, inputs.get(0)));
        }
        if (node instanceof Sort sort) {
            return TopN.apply(sort, inputs.get(0));
        }
        if (node instanceof Union union && union.all && inputs.stream().allMatch(Rows::isSpread)) {
            return Optional.of(Rows.spread(
                    union.copy(
                            union.getTraitSet(), inputs.stream().map(Rows::rel).toList()),
                    inputs.stream().map(Rows::reads).reduce(Reads.NONE, Reads::and),
                    List.of()));
        }
        return Optional.empty();
    }

    static Optional<Rows> project(Project project, Rows input) {
        if (!input.isSpread() || !Repeatable.expressionsOf(project, Set.of())) {
            return Optional.empty();
        }
        List<Integer> sources =
                project.getProjects().stream().map(Equality::column).toList();
        return Optional.of(Rows.spread(
                project.copy(project.getTraitSet(), List.of(input.rel())),
                input.reads(),
                input.keysMoved(sources::indexOf)));
    }
}
