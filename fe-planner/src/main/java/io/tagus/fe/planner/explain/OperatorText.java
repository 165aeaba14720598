package io.tagus.fe.planner.explain;

import io.tagus.fe.planner.emit.DefinedRel;
import io.tagus.fe.planner.emit.SharedRel;
import io.tagus.fe.planner.emit.WithRel;
import io.tagus.fe.planner.scan.InputScan;
import io.tagus.fe.planner.scan.TabletScan;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.hint.Hintable;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.util.ImmutableBitSet;

/** Describes the operators of one query, a line each. Columns go by the names of the tables' own. */
final class OperatorText {
    /** A computed column is named after its expression, which must not grow without bound from level to level. */
    private static final int LONGEST_NAME = 80;

    private final IdentityHashMap<RelNode, List<String>> names = new IdentityHashMap<>();
    private final IdentityHashMap<RelNode, Integer> subqueryNumbers = new IdentityHashMap<>();

    /**
     * @param text empty for an operator that only picks columns
     * @param subqueries those that the text mentions, by number
     */
    record Line(String text, Map<Integer, RelNode> subqueries) {}

    Line describe(RelNode node) {
        Map<Integer, RelNode> subqueries = new LinkedHashMap<>();
        ExpressionText expressions = new ExpressionText(inputNames(node), subquery -> {
            subqueries.put(number(subquery), subquery.rel);
            return number(subquery);
        });
        return new Line(text(node, expressions), subqueries);
    }

    String condition(RexNode condition, List<String> columns) {
        return new ExpressionText(columns, this::number).of(condition);
    }

    List<String> names(RelNode node) {
        List<String> known = names.get(node);
        if (known == null) {
            known = deriveNames(node).stream()
                    .map(name -> name.length() > LONGEST_NAME ? name.substring(0, LONGEST_NAME) + "..." : name)
                    .toList();
            names.put(node, known);
        }
        return known;
    }

    private String text(RelNode node, ExpressionText expressions) {
        if (node instanceof TabletScan scan) {
            return (scan.isChanges() ? "SCAN CHANGES " : "SCAN ") + scan.qualifiedName();
        }
        if (node instanceof InputScan scan) {
            return "ROWS " + scan.name();
        }
        if (node instanceof SharedRel shared) {
            return "SHARED " + shared.number();
        }
        if (node instanceof WithRel with) {
            return "WITH " + with.definitions().size() + " definitions, numbered from 0, and then the result";
        }
        if (node instanceof DefinedRel defined) {
            return "DEFINITION " + defined.number();
        }
        if (node instanceof Values values) {
            return "VALUES rows=" + values.getTuples().size();
        }
        if (node instanceof Filter filter) {
            return "FILTER" + strategy(filter) + " " + expressions.of(filter.getCondition());
        }
        if (node instanceof Project project) {
            List<RexNode> computed = project.getProjects().stream()
                    .filter(output -> !(output instanceof RexInputRef))
                    .toList();
            return computed.isEmpty()
                    ? ""
                    : (project.containsOver() ? "WINDOW " : "COMPUTE ") + expressions.list(computed);
        }
        if (node instanceof Join join) {
            RexNode on = join.getCondition();
            return join.getJoinType() + " JOIN" + strategy(join)
                    + (on.isAlwaysTrue() ? "" : " ON " + expressions.of(on));
        }
        if (node instanceof Aggregate aggregate) {
            return aggregate(aggregate);
        }
        if (node instanceof Sort sort) {
            return sort(sort, expressions);
        }
        return node instanceof SetOp set ? set.kind + (set.all ? " ALL" : "") : node.getRelTypeName();
    }

    private String aggregate(Aggregate aggregate) {
        List<String> input = inputNames(aggregate);
        List<String> outputs = names(aggregate);
        String calls = String.join(", ", outputs.subList(aggregate.getGroupCount(), outputs.size()));
        String keys = aggregate.getGroupType() == Aggregate.Group.SIMPLE
                ? pick(input, aggregate.getGroupSet().asList())
                : aggregate.getGroupSets().stream()
                        .map(ImmutableBitSet::asList)
                        .map(set -> "(" + pick(input, set) + ")")
                        .collect(Collectors.joining(", "));
        return "AGGREGATE" + strategy(aggregate) + (calls.isEmpty() ? "" : " " + calls)
                + (keys.isEmpty() ? "" : " GROUP BY " + keys);
    }

    private String sort(Sort sort, ExpressionText expressions) {
        List<String> input = inputNames(sort);
        List<String> parts = new ArrayList<>();
        if (!sort.getCollation().getKeys().isEmpty()) {
            parts.add(sort.getCollation().getFieldCollations().stream()
                    .map(key ->
                            input.get(key.getFieldIndex()) + (key.getDirection().isDescending() ? " DESC" : ""))
                    .collect(Collectors.joining(", ", "SORT ", "")));
        }
        if (sort.fetch != null) {
            parts.add("LIMIT " + expressions.of(sort.fetch));
        }
        if (sort.offset != null) {
            parts.add("OFFSET " + expressions.of(sort.offset));
        }
        return String.join(" ", parts);
    }

    private List<String> deriveNames(RelNode node) {
        List<String> input = inputNames(node);
        if (node instanceof Project project) {
            return project.getProjects().stream()
                    .map(new ExpressionText(input, this::number)::of)
                    .toList();
        }
        if (node instanceof Aggregate aggregate) {
            return Stream.concat(
                            aggregate.getGroupSet().asList().stream().map(input::get),
                            aggregate.getAggCallList().stream().map(call -> call(call, input)))
                    .toList();
        }
        if (node instanceof WithRel with) {
            return names(with.body());
        }
        int count = node.getRowType().getFieldCount();
        return input.size() < count ? node.getRowType().getFieldNames() : input.subList(0, count);
    }

    private List<String> inputNames(RelNode node) {
        return node.getInputs().stream().flatMap(input -> names(input).stream()).toList();
    }

    private int number(RexSubQuery subquery) {
        return subqueryNumbers.computeIfAbsent(subquery.rel, unused -> subqueryNumbers.size() + 1);
    }

    private static String call(AggregateCall call, List<String> input) {
        String arguments = call.getArgList().isEmpty() ? "*" : pick(input, call.getArgList());
        return call.getAggregation().getName() + "(" + (call.isDistinct() ? "DISTINCT " : "") + arguments + ")"
                + (call.hasFilter() ? " FILTER (" + input.get(call.filterArg) + ")" : "");
    }

    /** Such as {@code (COLOCATE)}, for an operator that the planner moved to the backends. */
    private static String strategy(Hintable operator) {
        return operator.getHints().stream()
                .map(hint -> " (" + hint.hintName + ")")
                .collect(Collectors.joining());
    }

    private static String pick(List<String> names, List<Integer> places) {
        return places.stream().map(names::get).collect(Collectors.joining(", "));
    }
}
