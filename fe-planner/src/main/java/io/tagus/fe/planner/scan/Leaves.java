package io.tagus.fe.planner.scan;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;

/** Reaches the leaves of a query, also those inside its subqueries, which Calcite's own visitors pass over. */
public final class Leaves {
    private Leaves() {}

    /** A leaf that the query reads twice is listed twice. */
    public static List<RelNode> of(RelNode query) {
        List<RelNode> leaves = new ArrayList<>();
        replace(query, leaf -> {
            leaves.add(leaf);
            return leaf;
        });
        return leaves;
    }

    public static <T extends RelNode> List<T> of(RelNode query, Class<T> kind) {
        return of(query).stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    /** @param replacement gives, for each leaf, itself or operators of the same row type */
    public static RelNode replace(RelNode query, UnaryOperator<RelNode> replacement) {
        if (query.getInputs().isEmpty()) {
            return replacement.apply(query);
        }
        List<RelNode> inputs = new ArrayList<>();
        query.getInputs().forEach(input -> inputs.add(replace(input, replacement)));
        return rebuild(query, inputs, subquery -> replace(subquery, replacement));
    }

    /** One operator over new inputs, and with its own subqueries rewritten. */
    @SuppressWarnings("ReferenceEquality")
    public static RelNode rebuild(RelNode node, List<RelNode> inputs, UnaryOperator<RelNode> subqueries) {
        RelNode copy = inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs);
        return copy.accept(new RexShuttle() {
            @Override
            public RexNode visitSubQuery(RexSubQuery subquery) {
                RexSubQuery visited = (RexSubQuery) super.visitSubQuery(subquery);
                RelNode rewritten = subqueries.apply(visited.rel);
                return rewritten == visited.rel ? visited : visited.clone(rewritten);
            }
        });
    }
}
