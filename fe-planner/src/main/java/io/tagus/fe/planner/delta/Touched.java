package io.tagus.fe.planner.delta;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Finds the values that some expressions have in the rows of an operator that came, went or changed. It may find too
 * many, never too few, so it leaves out any join or filter that it does not need and that is not cheap, and computes no aggregate or window.
 */
final class Touched {
    /** Which rows are meant. */
    private enum Scope {
        CHANGED,
        /** Those that are there now, or were at the last refresh. */
        EVER
    }

    private final Images images;

    Touched(Images images) {
        this.images = images;
    }

    /**
     * A condition that every changed row meets, on those of the expressions that can be traced to the tables.
     *
     * @throws Unbounded if none can
     */
    Match match(RelNode node, List<RexNode> candidates) {
        List<RexNode> keys = candidates.stream()
                .distinct()
                .filter(key -> isTraceable(node, key))
                .toList();
        if (Exprs.columns(keys).isEmpty()) {
            throw new Unbounded();
        }
        return Match.of(images.share(Rows.distinct(values(node, keys, Scope.CHANGED))), keys);
    }

    private static boolean isTraceable(RelNode node, RexNode value) {
        if (!Exprs.isPlain(value)) {
            return false;
        }
        if (node instanceof Project project) {
            return isTraceable(project.getInput(), Exprs.substitute(value, project.getProjects()::get));
        }
        if (node instanceof Aggregate aggregate) {
            return !Exprs.commonKeys(aggregate).isEmpty()
                    && Exprs.commonKeys(aggregate).contains(Exprs.columns(value))
                    && isTraceable(aggregate.getInput(), Exprs.substitute(value, place -> groupKey(aggregate, place)));
        }
        if (node instanceof Join) {
            return isTraceable(Product.under(node), value);
        }
        return node.getInputs().stream().allMatch(input -> isTraceable(input, value));
    }

    private static boolean isTraceable(Product product, RexNode value) {
        return Exprs.isPlain(value)
                && Exprs.columns(value).asList().stream()
                        .allMatch(place ->
                                isTraceable(product.inputs().get(product.inputOf(place)), product.local(place)));
    }

    static RexNode groupKey(Aggregate aggregate, int place) {
        return Rows.field(aggregate.getInput(), aggregate.getGroupSet().nth(place));
    }

    /** One column for each expression. */
    private RelNode values(RelNode node, List<RexNode> keys, Scope scope) {
        if (!keys.stream().allMatch(key -> isTraceable(node, key))) {
            throw new Unbounded();
        }
        if (node.getInputs().isEmpty()) {
            return ofLeaf(node, keys, scope);
        }
        if (node instanceof Project project) {
            return ofProject(project, Exprs.substitute(keys, project.getProjects()::get), scope);
        }
        if (Product.covers(node)) {
            Product product = Product.of(node);
            return Rows.union(ofProduct(product, product.conjuncts(), keys, scope));
        }
        if (node instanceof Join join) {
            return ofOuterJoin(join, keys, scope);
        }
        if (node instanceof Aggregate aggregate) {
            return values(aggregate.getInput(), Exprs.substitute(keys, place -> groupKey(aggregate, place)), scope);
        }
        if (node instanceof Sort && scope == Scope.CHANGED) {
            // A row can enter or leave a LIMIT because of any other.
            throw new Unbounded();
        }
        return Rows.union(node.getInputs().stream()
                .filter(input -> scope == Scope.EVER || Source.changes(input))
                .map(input -> values(input, keys, scope))
                .toList());
    }

    private RelNode ofLeaf(RelNode leaf, List<RexNode> keys, Scope scope) {
        images.countRead();
        List<RelNode> parts = new ArrayList<>();
        if (scope == Scope.EVER) {
            parts.add(leaf);
        }
        if (leaf instanceof Source source && Source.changes(source)) {
            parts.add(images.changes(source));
        }
        return Rows.union(parts.stream()
                .map(part -> projected(part, keys, place -> place))
                .toList());
    }

    /** A window changes throughout the partitions in which a row changed. */
    private RelNode ofProject(Project project, List<RexNode> keys, Scope scope) {
        RelNode input = project.getInput();
        if (scope == Scope.EVER || !(project.containsOver() || Link.changesInSubqueries(project.getProjects()))) {
            return values(input, keys, scope);
        }
        if (!project.containsOver()) {
            Product product = Product.of(input);
            List<RexNode> all = Stream.concat(product.conjuncts().stream(), project.getProjects().stream())
                    .toList();
            return Rows.union(ofProduct(product, all, keys, scope));
        }
        if (Link.changesInSubqueries(project.getProjects())) {
            throw new Unbounded();
        }
        List<RexNode> partition = Exprs.partitionKeys(project);
        return partition.containsAll(keys)
                ? values(input, keys, scope)
                : through(Product.of(input), new Link(partition, input, partition), keys);
    }

    /** The pairs that changed, and the rows of the kept side that may have been padded before or may be now. */
    private RelNode ofOuterJoin(Join join, List<RexNode> keys, Scope scope) {
        boolean keepsLeft = join.getJoinType() == JoinRelType.LEFT;
        RelNode kept = keepsLeft ? join.getLeft() : join.getRight();
        int first = keepsLeft ? 0 : Rows.width(join.getLeft());
        ImmutableBitSet own = ImmutableBitSet.range(first, first + Rows.width(kept));
        List<RexNode> padded = Exprs.substitute(
                keys,
                place -> own.get(place)
                        ? Rows.field(join, place)
                        : Rows.nothing(join, Rows.field(join, place).getType()));
        Product pairs = Product.under(join);
        List<RelNode> parts = new ArrayList<>();
        if (scope == Scope.CHANGED) {
            parts.addAll(ofProduct(pairs, pairs.conjuncts(), padded, scope));
        }
        if (!padded.equals(keys)) {
            parts.addAll(ofProduct(pairs, pairs.conjuncts(), keys, scope));
        }
        if (scope == Scope.EVER || Source.changes(kept)) {
            parts.add(values(kept, Exprs.substitute(padded, place -> Rows.field(kept, place - first)), scope));
        }
        return Rows.union(parts);
    }

    /** One part for each input that changed, and one for each subquery of the expressions that did. */
    private List<RelNode> ofProduct(Product product, List<RexNode> expressions, List<RexNode> keys, Scope scope) {
        if (scope == Scope.EVER) {
            int[] inputs = product.inputsOf(keys.get(0)).toArray();
            return List.of(from(product, inputs.length == 0 ? 0 : inputs[0], keys, scope));
        }
        List<RelNode> parts = new ArrayList<>();
        for (int input = 0; input < product.inputs().size(); input++) {
            if (Source.changes(product.inputs().get(input))) {
                parts.add(from(product, input, keys, scope));
            }
        }
        for (RexSubQuery subquery : Link.changing(expressions)) {
            parts.add(through(product, Link.of(subquery, product.conjuncts()).orElseThrow(Unbounded::new), keys));
        }
        return parts;
    }

    /** Takes the inner rows as one more input, joined on the link. */
    private RelNode through(Product product, Link link, List<RexNode> keys) {
        if (link.outer().isEmpty()) {
            throw new Unbounded();
        }
        Product joined = product.times(new Product(List.of(Rows.project(link.inner(), link.values())), List.of()));
        List<RexNode> equal = Exprs.range(0, link.outer().size()).stream()
                .map(i -> Rows.same(link.inner(), link.outer().get(i), joined.field(product.width() + i)))
                .toList();
        return from(joined.where(equal), product.inputs().size(), keys, Scope.CHANGED);
    }

    /** Starts from the rows of one input, and joins as many others as it takes to reach the keys, and the cheap filters. */
    private RelNode from(Product product, int start, List<RexNode> wanted, Scope scope) {
        List<RexNode> usable = product.conjuncts().stream()
                .filter(conjunct -> isTraceable(product, conjunct))
                .toList();
        JoinPaths paths = new JoinPaths(product, usable, start);
        List<RexNode> keys = Exprs.substitute(wanted, paths::nearest);
        ImmutableBitSet inputs =
                paths.inputsToReach(keys).union(scope == Scope.CHANGED ? paths.cheapFilters() : ImmutableBitSet.of());
        List<RexNode> conditions = usable.stream()
                .filter(conjunct -> inputs.contains(product.inputsOf(conjunct)))
                .toList();
        List<Integer> needed =
                Exprs.columns(keys).union(Exprs.columns(conditions)).asList();

        List<RelNode> parts = new ArrayList<>();
        List<Integer> places = new ArrayList<>();
        for (int input : inputs) {
            RelNode rows = product.inputs().get(input);
            List<Integer> own = needed.stream()
                    .filter(place -> product.inputOf(place) == input)
                    .toList();
            List<RexNode> columns = own.isEmpty()
                    ? List.of(Rows.number(rows, 0))
                    : own.stream().map(product::local).toList();
            parts.add(values(rows, columns, input == start ? scope : Scope.EVER));
            places.addAll(own.isEmpty() ? List.of(-1) : own);
        }
        RelNode all = Product.crossed(parts);
        RelNode joined =
                Rows.filter(all, Exprs.substitute(conditions, place -> Rows.field(all, places.indexOf(place))));
        return projected(joined, keys, places::indexOf);
    }

    private static RelNode projected(RelNode rows, List<RexNode> keys, IntUnaryOperator places) {
        return Rows.project(rows, Exprs.substitute(keys, place -> Rows.field(rows, places.applyAsInt(place))));
    }
}
