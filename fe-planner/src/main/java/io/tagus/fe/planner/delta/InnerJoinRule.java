package io.tagus.fe.planner.delta;

import io.tagus.fe.planner.scan.Leaves;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;

/**
 * Filters and inner joins change by one term for each input that changed: its delta, joined with the earlier inputs as
 * they are and the later ones as they were.
 *
 * <pre>
 * d(A x B x C) = dA x B(before) x C(before)  +  A x dB x C(before)  +  A x B x dC
 * </pre>
 */
record InnerJoinRule(Deltas deltas) {
    Delta apply(Product product) {
        // The largest comes first, as it is then never read as it was.
        List<Integer> order = Exprs.range(0, product.inputs().size()).stream()
                .sorted(Comparator.comparingLong(input -> -rows(product.inputs().get(input))))
                .toList();
        List<Delta> terms = new ArrayList<>();
        for (int changed : order) {
            if (Source.changes(product.inputs().get(changed))) {
                terms.add(term(product, changed, order.subList(order.indexOf(changed), order.size())));
            }
        }
        return Delta.union(terms);
    }

    private Delta term(Product product, int changed, List<Integer> later) {
        Delta delta = deltas.of(product.inputs().get(changed));
        boolean narrows = Exprs.range(0, product.inputs().size()).stream()
                .anyMatch(input -> input != changed && isCostly(product.inputs().get(input), later.contains(input)));
        RelNode changes = narrows ? deltas.images().share(delta.rel()) : delta.rel();
        List<RelNode> parts = new ArrayList<>();
        for (RelNode input : product.inputs()) {
            int place = parts.size();
            if (place == changed) {
                parts.add(changes);
            } else {
                RelNode rows = isCostly(input, later.contains(place))
                        ? Narrowing.pushed(input, joining(product, place, changed, changes))
                        : input;
                parts.add(later.contains(place) ? Source.before(rows) : rows);
            }
        }
        RelNode all = Product.crossed(parts);
        int weight = product.offset(changed + 1);
        IntFunction<RexNode> column = place -> Rows.field(all, place < weight ? place : place + 1);
        RelNode joined = Rows.filter(all, Exprs.substitute(product.conjuncts(), column));
        List<RexNode> own =
                Exprs.range(0, product.width()).stream().map(column::apply).toList();
        return new Delta(Rows.project(joined, own, List.of(Rows.field(all, weight))), delta.removes());
    }

    /** The condition that an input's rows meet if they join any of another's changes. */
    private static Match joining(Product product, int input, int changed, RelNode changes) {
        List<Match.Term> terms = new ArrayList<>();
        for (int column = 0; column < Rows.width(product.inputs().get(changed)); column++) {
            for (RexNode equal :
                    Exprs.equivalents(product.field(product.offset(changed) + column), product.conjuncts())) {
                if (product.inputsOf(equal).get(input)) {
                    terms.add(new Match.Term(Exprs.substitute(equal, product::local), column));
                }
            }
        }
        return new Match(changes, terms);
    }

    /**
     * Whether DuckDB would compute all of it before the join could drop a row.
     *
     * @param asItWas then a table that changed is a union, through which a join hands no filter to the scan
     */
    private static boolean isCostly(RelNode input, boolean asItWas) {
        return (asItWas && Source.changes(input))
                || Exprs.operators(input).stream()
                        .anyMatch(node -> node instanceof Aggregate
                                || (node instanceof Project project && project.containsOver()));
    }

    private static long rows(RelNode input) {
        return Leaves.of(input, Source.class).stream().mapToLong(Source::rows).sum();
    }
}
