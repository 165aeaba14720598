package io.tagus.fe.planner.analysis;

import io.tagus.common.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Analyzes the clauses of one SELECT over its FROM.
 *
 * <p>A name may be both a column and an alias. GROUP BY and the arguments of aggregates take the column; ORDER BY takes
 * the alias; HAVING takes the alias, unless the query groups by that column.
 */
final class SelectAnalyzer {
    private static final String GROUP_BY = "group statement";
    private static final String HAVING = "having clause";
    private static final String ORDER_BY = "order clause";

    /** Each key of a CUBE doubles its sets, so a short text could fill the heap. */
    private static final int MOST_GROUPING_SETS = 4_096;

    private final Analysis analysis;
    private final SqlSelect select;
    private final Scope scope;
    private final SelectList items;
    private final List<SqlNode> groupKeys = new ArrayList<>();

    SelectAnalyzer(Analysis analysis, SqlSelect select, Scope scope) {
        analysis.countBlock();
        this.analysis = analysis;
        this.select = select;
        this.scope = scope;
        Function<List<String>, SqlNode> columns = name -> scope.column(name, "field list");
        Clause list = new Clause(scope, "field list", columns, columns, alias -> null, select.getWindowList());
        this.items = new SelectList(select.getSelectList(), scope, new ExpressionAnalyzer(analysis, list));
    }

    Relation analyze() {
        SqlNode where = condition(select.getWhere(), Clause.plain(scope, "where clause"));
        SqlNodeList groups = groups();
        SqlNode having = condition(select.getHaving(), afterGrouping(HAVING, this::havingColumn));
        Ordering ordering = ordering();

        List<SqlNode> outputs = select.isDistinct() ? items.terms() : ordering.withKeys(items.terms());
        if (having != null
                && groups == null
                && !Terms.hasAggregate(having)
                && outputs.stream().noneMatch(Terms::hasAggregate)) {
            // With nothing grouped, HAVING is a WHERE that sees aliases.
            where = where == null
                    ? having
                    : analysis.terms()
                            .apply(
                                    "AND",
                                    List.of(where, having),
                                    both -> analysis.expressions().connect(SqlStdOperatorTable.AND, both));
            having = null;
        }
        RelNode rel = new BlockConverter(analysis.cluster(), scope.from()).convert(outputs, where, groups, having);
        if (select.isDistinct()) {
            rel = ordering.overDistinct(
                    LogicalAggregate.create(rel, List.of(), ImmutableBitSet.range(outputs.size()), null, List.of()),
                    outputs);
        }
        rel = ordering.sort(rel, ordering.withKeys(items.terms()), select.getOffset(), select.getFetch());
        return new Relation(
                analysis.project(
                        rel, analysis.fieldsOf(rel).subList(0, items.terms().size())),
                items.fields());
    }

    private @Nullable SqlNode condition(@Nullable SqlNode condition, Clause clause) {
        if (condition == null) {
            return null;
        }
        SqlNode term = new ExpressionAnalyzer(analysis, clause).condition(condition);
        if (Terms.hasWindow(term)) {
            throw ErrorCode.INVALID.error(
                    "A window function cannot stand in %s. Filter in an outer query", clause.name());
        }
        return term;
    }

    private @Nullable SqlNodeList groups() {
        SqlNodeList written = select.getGroup();
        if (written == null) {
            return null;
        }
        if (countSets(written) > MOST_GROUPING_SETS) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "GROUP BY has more than %s grouping sets. List those that you need in GROUPING SETS",
                    MOST_GROUPING_SETS);
        }
        return (SqlNodeList) group(written);
    }

    private SqlNode group(SqlNode node) {
        if (node instanceof SqlNodeList list) {
            return new SqlNodeList(list.stream().map(this::group).toList(), SqlParserPos.ZERO);
        }
        if (node.isA(Set.of(SqlKind.ROLLUP, SqlKind.CUBE, SqlKind.GROUPING_SETS, SqlKind.ROW))) {
            SqlCall call = (SqlCall) node;
            return call.getOperator()
                    .createCall(
                            SqlParserPos.ZERO,
                            call.getOperandList().stream().map(this::group).toList());
        }
        Clause clause =
                new Clause(scope, GROUP_BY, name -> columnOrAlias(name, GROUP_BY), null, alias -> null, List.of());
        SqlNode key = key(node, clause);
        groupKeys.add(key);
        return key;
    }

    private Ordering ordering() {
        Clause clause = afterGrouping(ORDER_BY, name -> aliasOrColumn(name, ORDER_BY));
        List<SqlNode> keys = Objects.requireNonNullElse(select.getOrderList(), SqlNodeList.EMPTY);
        return new Ordering(analysis, keys, node -> key(node, clause));
    }

    private SqlNode key(SqlNode node, Clause clause) {
        SqlNode item = items.numbered(node, clause.name());
        return item != null ? item : new ExpressionAnalyzer(analysis, clause).analyze(node);
    }

    private Clause afterGrouping(String name, Function<List<String>, SqlNode> columns) {
        return new Clause(
                scope,
                name,
                columns,
                column -> columnOrAlias(column, name),
                alias -> items.named(alias, name),
                select.getWindowList());
    }

    private SqlNode havingColumn(List<String> name) {
        List<SqlNode> grouped = scope.from().find(name).stream()
                .map(field -> Terms.column(field.index()))
                .filter(column -> Terms.indexOf(groupKeys, column) >= 0)
                .toList();
        return grouped.size() == 1 ? grouped.get(0) : aliasOrColumn(name, HAVING);
    }

    private SqlNode aliasOrColumn(List<String> name, String clause) {
        SqlNode item = items.named(name, clause);
        return item != null ? item : scope.column(name, clause);
    }

    private SqlNode columnOrAlias(List<String> name, String clause) {
        return scope.from().find(name).size() == 1 ? scope.column(name, clause) : aliasOrColumn(name, clause);
    }

    /** How many sets a GROUP BY, or a part of one, stands for. A double, since a CUBE's can outgrow a long. */
    private static double countSets(SqlNode node) {
        DoubleStream parts = Terms.children(node).mapToDouble(SelectAnalyzer::countSets);
        if (node instanceof SqlNodeList) {
            return parts.reduce(1, (a, b) -> a * b);
        }
        return switch (node.getKind()) {
            case ROLLUP -> ((SqlCall) node).operandCount() + 1;
            case CUBE -> Math.pow(2, ((SqlCall) node).operandCount());
            case GROUPING_SETS -> parts.sum();
            default -> 1;
        };
    }
}
