package io.tagus.fe.planner.delta;

import io.tagus.fe.planner.function.Subqueries;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;

/** Derives the delta of an operator, with one rule for each kind. */
record Deltas(Images images) {
    /**
     * @param node has a table that changed, and {@link Repeatability#holds gives the same rows each time}
     * @throws Unbounded if all of some operator would have to be computed, as it was and as it is
     */
    Delta of(RelNode node) {
        Delta delta = byKind(node);
        return new Delta(Rows.typedAs(delta.rel(), node.getRowType()), delta.removes());
    }

    private Delta byKind(RelNode node) {
        if (node instanceof Source source) {
            return new Delta(
                    images.changes(source), source.scan().table().schema().isUnique());
        }
        if (node instanceof Project project) {
            return project(project);
        }
        if (Product.covers(node)) {
            Product product = Product.of(node);
            return Link.changesInSubqueries(product.conjuncts())
                    ? recomputed(node, linked(product.conjuncts(), product.conjuncts()))
                    : new InnerJoinRule(this).apply(product);
        }
        if (node instanceof Join join) {
            return new OuterJoinRule(this).apply(join);
        }
        if (node instanceof Union union && union.all) {
            return Delta.union(union.getInputs().stream()
                    .filter(Source::changes)
                    .map(this::of)
                    .toList());
        }
        if (node instanceof Aggregate aggregate) {
            return recomputed(aggregate, Rows.fields(aggregate, 0, aggregate.getGroupCount()));
        }
        if (node instanceof SetOp) {
            return recomputed(node, Rows.fields(node));
        }
        throw new Unbounded();
    }

    /** The rule of every operator that has keys: its rows for the touched keys now, less those at the last refresh. */
    Delta recomputed(RelNode node, List<RexNode> keys) {
        RelNode narrowed =
                sharingConstants(Source.sharing(Narrowing.within(node, new Touched(images).match(node, keys))));
        return Delta.between(Source.before(narrowed), narrowed);
    }

    /** A scalar subquery that reads no outer column and no change is the same then and now, so it is computed once. */
    private RelNode sharingConstants(RelNode node) {
        if (node.getInputs().isEmpty()) {
            return node;
        }
        List<RelNode> inputs =
                node.getInputs().stream().map(this::sharingConstants).toList();
        return node.copy(node.getTraitSet(), inputs).accept(new RexShuttle() {
            @Override
            public RexNode visitSubQuery(RexSubQuery subquery) {
                boolean constant = subquery.isA(SqlKind.SCALAR_QUERY)
                        && Subqueries.bindings(subquery).isEmpty()
                        && !Source.changes(subquery.rel);
                return constant ? subquery.clone(images.share(subquery.rel)) : subquery;
            }
        });
    }

    private Delta project(Project project) {
        List<RexNode> outputs = project.getProjects();
        if (!project.containsOver() && !Link.changesInSubqueries(outputs)) {
            return of(project.getInput()).project(outputs);
        }
        List<RexNode> keys = project.containsOver() ? Exprs.partitionKeys(project) : linked(outputs, List.of());
        RelNode keyed = Rows.project(project.getInput(), outputs, keys);
        Delta delta = recomputed(keyed, Rows.fields(keyed, outputs.size(), keys.size()));
        return delta.project(Rows.fields(delta.rel(), 0, outputs.size()));
    }

    /** The outer values by which the first subquery that changed is linked. */
    private static List<RexNode> linked(List<RexNode> expressions, List<RexNode> conjuncts) {
        return Link.of(Link.changing(expressions).get(0), conjuncts)
                .orElseThrow(Unbounded::new)
                .outer();
    }
}
