package io.tagus.fe.planner.analysis;

import io.tagus.common.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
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
        Clause list = new Clause(scope, "field list", columns, columns, select.getWindowList());
        this.items = new SelectList(select.getSelectList(), scope, new ExpressionAnalyzer(analysis, list));
    }

    Relation analyze() {
        SqlNode where = condition(select.getWhere(), Clause.plain(scope, "where clause"));
        SqlNodeList groups = select.getGroup() == null ? null : (SqlNodeList) group(select.getGroup());
        SqlNode having = condition(select.getHaving(), afterGrouping(HAVING, this::havingColumn));
        Ordering ordering = ordering();

        List<SqlNode> outputs = select.isDistinct() ? items.terms() : ordering.withKeys(items.terms());
        if (having != null
                && groups == null
                && !hasAggregate(having)
                && outputs.stream().noneMatch(SelectAnalyzer::hasAggregate)) {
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
        if (hasWindow(term)) {
            throw ErrorCode.INVALID.error(
                    "A window function cannot stand in %s. Filter in an outer query", clause.name());
        }
        return term;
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
        Clause clause = new Clause(scope, GROUP_BY, name -> columnOrAlias(name, GROUP_BY), null, List.of());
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
        return new Clause(scope, name, columns, column -> columnOrAlias(column, name), select.getWindowList());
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

    private static boolean hasWindow(SqlNode term) {
        return term instanceof SqlCall call
                && (call.getKind() == SqlKind.OVER || children(call).anyMatch(SelectAnalyzer::hasWindow));
    }

    private static boolean hasAggregate(SqlNode term) {
        if (term.getKind() == SqlKind.OVER) {
            return children(term).flatMap(SelectAnalyzer::children).anyMatch(SelectAnalyzer::hasAggregate);
        }
        return (term instanceof SqlCall call && call.getOperator().isAggregator())
                || children(term).anyMatch(SelectAnalyzer::hasAggregate);
    }

    private static Stream<SqlNode> children(SqlNode term) {
        if (term instanceof SqlNodeList list) {
            return list.stream();
        }
        return term instanceof SqlCall call ? call.getOperandList().stream().filter(Objects::nonNull) : Stream.empty();
    }
}
