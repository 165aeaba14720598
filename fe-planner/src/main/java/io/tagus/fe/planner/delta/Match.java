package io.tagus.fe.planner.delta;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * A condition on rows: that the values of some expressions are, together, in a row of a table of keys. NULL matches
 * NULL. With no expressions, every row matches unless there are no keys.
 */
record Match(RelNode keys, List<Term> terms) {
    /** An expression, and the column of the keys that it is compared with. */
    record Term(RexNode value, int column) {}

    /** The expressions stand for the keys' first columns, in order. */
    static Match of(RelNode keys, List<RexNode> values) {
        return new Match(
                keys,
                Exprs.range(0, values.size()).stream()
                        .map(i -> new Term(values.get(i), i))
                        .toList());
    }

    /** A condition on other expressions: each becomes any number of them. */
    Match map(Function<RexNode, List<RexNode>> rewrite) {
        return new Match(
                keys,
                terms.stream()
                        .flatMap(term ->
                                rewrite.apply(term.value()).stream().map(value -> new Term(value, term.column())))
                        .distinct()
                        .toList());
    }

    Match keep(Predicate<RexNode> test) {
        return map(value -> test.test(value) ? List.of(value) : List.of());
    }

    Match substitute(IntFunction<RexNode> columns) {
        return map(value -> List.of(Exprs.substitute(value, columns)));
    }

    RelNode matching(RelNode rows) {
        return join(rows, JoinRelType.SEMI);
    }

    RelNode others(RelNode rows) {
        return join(rows, JoinRelType.ANTI);
    }

    private RelNode join(RelNode rows, JoinRelType type) {
        List<RexNode> equal = new ArrayList<>();
        for (Term term : terms) {
            RexNode key = new RexInputRef(
                    Rows.width(rows) + term.column(),
                    Rows.field(keys, term.column()).getType());
            equal.add(Rows.same(rows, Exprs.substitute(term.value(), place -> Rows.field(rows, place)), key));
        }
        return Rows.join(rows, keys, type, equal);
    }
}
