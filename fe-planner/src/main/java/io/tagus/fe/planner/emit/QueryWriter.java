package io.tagus.fe.planner.emit;

import io.tagus.be.api.query.DuckDbSql;
import io.tagus.common.type.ColumnType;
import io.tagus.fe.planner.types.Literals;
import io.tagus.fe.planner.types.Types;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.jspecify.annotations.Nullable;

/**
 * Writes one statement, about one SELECT for each operator. Every table in it has an alias of its own and every column
 * is qualified, so that no name in a subquery can capture another.
 */
final class QueryWriter {
    private final ExpressionWriter expressions = new ExpressionWriter(this::query);
    private final AggregateWriter aggregates = new AggregateWriter(expressions);
    private final Map<String, String> sharedQueries = new LinkedHashMap<>();
    private int aliases;

    /** A FROM clause with its WHERE clause, if any, and the SQL of each field of the rows that they yield. */
    private record Rows(String from, String where, List<String> columns) {
        String select(List<String> items) {
            String list = IntStream.range(0, items.size())
                    .mapToObj(i -> items.get(i) + " AS c" + i)
                    .collect(Collectors.joining(", "));
            return "SELECT " + (items.isEmpty() ? "1" : list) + " FROM " + from + where;
        }
    }

    String statement(RelNode root) {
        String query = query(root);
        return sharedQueries.isEmpty()
                ? query
                : sharedQueries.entrySet().stream()
                        .map(shared -> shared.getKey() + " AS MATERIALIZED (" + shared.getValue() + ")")
                        .collect(Collectors.joining(", ", "WITH ", " " + query));
    }

    private String query(RelNode rel) {
        List<Integer> picked =
                IntStream.range(0, rel.getRowType().getFieldCount()).boxed().toList();
        RelNode below = rel;
        while (below instanceof Project project
                && project.getProjects().stream().allMatch(RexInputRef.class::isInstance)) {
            picked = picked.stream()
                    .map(field -> ((RexInputRef) project.getProjects().get(field)).getIndex())
                    .toList();
            below = project.getInput();
        }
        if (below instanceof Sort sort) {
            return sort(sort, picked);
        }
        if (rel instanceof Project project) {
            Rows input = rows(project.getInput());
            return input.select(expressions.writeAll(project.getProjects(), input.columns()));
        }
        if (rel instanceof Aggregate aggregate) {
            return aggregate(aggregate);
        }
        if (rel instanceof SetOp operation) {
            return setOperation(operation);
        }
        Rows rows = rows(rel);
        return rows.select(rows.columns());
    }

    private Rows rows(RelNode rel) {
        if (rel instanceof InputRel input) {
            return table(input.name(), rel);
        }
        if (rel instanceof SharedRel shared) {
            String name = "_s" + shared.number();
            if (!sharedQueries.containsKey(name)) {
                sharedQueries.put(name, query(shared.getInput()));
            }
            return table(name, rel);
        }
        if (rel instanceof WithRel with) {
            for (int i = 0; i < with.definitions().size(); i++) {
                sharedQueries.put("_d" + i, query(with.definitions().get(i)));
            }
            return rows(with.body());
        }
        if (rel instanceof DefinedRel defined) {
            return table("_d" + defined.number(), rel);
        }
        if (rel instanceof Values values) {
            return table("(" + values(values) + ")", rel);
        }
        if (rel instanceof Filter filter) {
            Rows input = unfiltered(filter.getInput());
            String condition = expressions.condition(filter.getCondition(), input.columns());
            return new Rows(input.from(), " WHERE " + condition, input.columns());
        }
        if (rel instanceof Join join) {
            return join(join);
        }
        if (rel instanceof Project || rel instanceof Aggregate || rel instanceof Sort || rel instanceof SetOp) {
            return table("(" + query(rel) + ")", rel);
        }
        throw new IllegalArgumentException("No SQL is known for " + rel.getRelTypeName());
    }

    private Rows unfiltered(RelNode rel) {
        return rel instanceof Filter || rel instanceof WithRel ? table("(" + query(rel) + ")", rel) : rows(rel);
    }

    private Rows table(String source, RelNode rel) {
        String alias = "_r" + ++aliases;
        List<String> columns = IntStream.range(0, rel.getRowType().getFieldCount())
                .mapToObj(i -> alias + ".c" + i)
                .toList();
        return new Rows(source + " AS " + alias, "", columns);
    }

    private Rows join(Join join) {
        Rows left = unfiltered(join.getLeft());
        Rows right = unfiltered(join.getRight());
        List<String> both = new ArrayList<>(left.columns());
        both.addAll(right.columns());
        String rightItem = join.getRight() instanceof Join ? "(" + right.from() + ")" : right.from();
        String from =
                join.getJoinType() == JoinRelType.INNER && join.getCondition().isAlwaysTrue()
                        ? left.from() + " CROSS JOIN " + rightItem
                        : left.from() + " " + join.getJoinType().name() + " JOIN " + rightItem + " ON "
                                + expressions.write(join.getCondition(), both);
        return new Rows(from, "", join.getJoinType().projectsRight() ? both : left.columns());
    }

    private String aggregate(Aggregate aggregate) {
        Rows input = rows(aggregate.getInput());
        List<String> items =
                new ArrayList<>(pick(input.columns(), aggregate.getGroupSet().asList()));
        for (AggregateCall call : aggregate.getAggCallList()) {
            items.add(aggregates.write(call, aggregate, input.columns()));
        }
        List<String> sets = aggregate.getGroupSets().stream()
                .map(set -> String.join(", ", pick(input.columns(), set.asList())))
                .toList();
        if (sets.size() > 1) {
            return input.select(items) + " GROUP BY GROUPING SETS ((" + String.join("), (", sets) + "))";
        }
        if (sets.get(0).isEmpty()) {
            return input.select(items.isEmpty() ? List.of("count(*)") : items);
        }
        return input.select(items) + " GROUP BY " + sets.get(0);
    }

    private String sort(Sort sort, List<Integer> picked) {
        Rows input = rows(sort.getInput());
        return input.select(pick(input.columns(), picked))
                + AggregateWriter.orderBy(sort.getCollation(), input.columns())
                + (sort.fetch == null ? "" : " LIMIT " + Literals.value((RexLiteral) sort.fetch))
                + (sort.offset == null ? "" : " OFFSET " + Literals.value((RexLiteral) sort.offset));
    }

    private String setOperation(SetOp operation) {
        List<String> inputs = new ArrayList<>();
        for (RelNode input : operation.getInputs()) {
            inputs.add("(" + (hasTypesOf(operation, input) ? query(input) : converted(input, operation)) + ")");
        }
        return String.join(" " + operation.kind.name() + (operation.all ? " ALL " : " "), inputs);
    }

    private static boolean hasTypesOf(RelNode wanted, RelNode input) {
        return Types.columns(wanted.getRowType()).equals(Types.columns(input.getRowType()));
    }

    private String converted(RelNode input, RelNode wanted) {
        Rows rows = rows(input);
        List<ColumnType> types = Types.columns(wanted.getRowType());
        return rows.select(IntStream.range(0, types.size())
                .mapToObj(i -> Templates.cast(rows.columns().get(i), types.get(i)))
                .toList());
    }

    private String values(Values values) {
        List<ColumnType> types = Types.columns(values.getRowType());
        if (types.isEmpty()) {
            return "SELECT 1 FROM range(" + values.getTuples().size() + ")";
        }
        List<String> tuples = new ArrayList<>();
        for (List<RexLiteral> tuple : values.getTuples()) {
            tuples.add(tuple(types, i -> Literals.value(tuple.get(i))));
        }
        String names = IntStream.range(0, types.size()).mapToObj(i -> "c" + i).collect(Collectors.joining(", "));
        String rows = tuples.isEmpty() ? tuple(types, i -> null) : String.join(", ", tuples);
        return "SELECT * FROM (VALUES " + rows + ") AS _v(" + names + ")" + (tuples.isEmpty() ? " WHERE false" : "");
    }

    private static String tuple(List<ColumnType> types, IntFunction<@Nullable Object> value) {
        return IntStream.range(0, types.size())
                .mapToObj(i -> DuckDbSql.literal(value.apply(i), types.get(i)))
                .collect(Collectors.joining(", ", "(", ")"));
    }

    private static List<String> pick(List<String> columns, List<Integer> fields) {
        return fields.stream().map(columns::get).toList();
    }
}
