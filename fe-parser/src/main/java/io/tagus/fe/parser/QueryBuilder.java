package io.tagus.fe.parser;

import io.tagus.fe.parser.grammar.TagusSqlParser.CommonTableContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.GroupByContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.GroupItemContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.GroupingSetContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.IntersectOperatorContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.IntersectionContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.LimitContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.NamedWindowContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.OrderByContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.QueryContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.RelationsContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.SelectContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.SelectItemContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.SetOperatorContext;
import io.tagus.fe.parser.node.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds queries. */
final class QueryBuilder {
    private final ExpressionBuilder expressions;
    private final Nesting nesting;

    QueryBuilder(ExpressionBuilder expressions, Nesting nesting) {
        this.expressions = expressions;
        this.nesting = nesting;
    }

    SqlNode build(QueryContext query) {
        return nesting.within(1, () -> {
            SqlNode body = ordered(query, unions(query));
            if (query.WITH() == null) {
                return body;
            }
            SqlNodeList tables = new SqlNodeList(Syntax.position(query));
            query.commonTable().forEach(table -> tables.add(commonTable(table)));
            return new SqlWith(Syntax.position(query), tables, body);
        });
    }

    /** The FROM or USING of an UPDATE or DELETE. */
    @Nullable
    SqlNode otherTables(@Nullable RelationsContext relations) {
        if (relations == null) {
            return null;
        }
        FromBuilder.Source source = new FromBuilder(expressions, nesting).build(relations);
        if (!source.filters().isEmpty()) {
            throw Unsupported.error("A semi or anti join in UPDATE or DELETE");
        }
        return source.node();
    }

    List<SqlNode> sortKeys(@Nullable OrderByContext orderBy) {
        return orderBy == null ? List.of() : expressions.all(orderBy.sortKey());
    }

    private SqlNode commonTable(CommonTableContext table) {
        SqlParserPos position = Syntax.position(table);
        List<SqlNode> names = new ArrayList<>();
        Syntax.names(table.identifiers()).forEach(name -> names.add(Nodes.column(name)));
        return new SqlWithItem(
                position,
                Nodes.column(Syntax.name(table.identifier())),
                names.isEmpty() ? null : new SqlNodeList(names, position),
                build(table.query()),
                SqlLiteral.createBoolean(false, position));
    }

    private SqlNode ordered(QueryContext query, SqlNode body) {
        LimitContext limit = query.limit();
        if (query.orderBy() == null && limit == null) {
            return body;
        }
        SqlNodeList keys = new SqlNodeList(sortKeys(query.orderBy()), Syntax.position(query));
        SqlNode offset = limit == null || limit.offset == null ? null : expressions.build(limit.offset);
        SqlNode rows = limit == null ? null : expressions.build(limit.rows);
        if (body instanceof SqlSelect select && !select.hasOrderBy() && select.getFetch() == null) {
            select.setOrderBy(keys.isEmpty() ? null : keys);
            select.setOffset(offset);
            select.setFetch(rows);
            return select;
        }
        return new SqlOrderBy(Syntax.position(query), body, keys, offset, rows);
    }

    private SqlNode unions(QueryContext query) {
        List<SqlOperator> operators =
                query.setOperator().stream().map(QueryBuilder::setOperator).toList();
        return chain(query.intersection(), operators, this::intersection);
    }

    private SqlNode intersection(IntersectionContext intersection) {
        List<SqlOperator> operators = new ArrayList<>();
        for (IntersectOperatorContext operator : intersection.intersectOperator()) {
            operators.add(operator.ALL() != null ? SqlStdOperatorTable.INTERSECT_ALL : SqlStdOperatorTable.INTERSECT);
        }
        return chain(
                intersection.queryTerm(),
                operators,
                term -> term.select() != null ? select(term.select()) : build(term.query()));
    }

    private static SqlOperator setOperator(SetOperatorContext operator) {
        if (operator.UNION() != null) {
            return operator.ALL() != null ? SqlStdOperatorTable.UNION_ALL : SqlStdOperatorTable.UNION;
        }
        return operator.ALL() != null ? SqlStdOperatorTable.EXCEPT_ALL : SqlStdOperatorTable.EXCEPT;
    }

    /** Applies the operators from the left. A chain of one kind of UNION is balanced, so it may be of any length. */
    private <T> SqlNode chain(List<T> terms, List<SqlOperator> operators, Function<T, SqlNode> builder) {
        if (operators.isEmpty()) {
            return builder.apply(terms.get(0));
        }
        SqlOperator first = operators.get(0);
        if (first.getKind() == SqlKind.UNION && operators.stream().allMatch(first::equals)) {
            return Nesting.balanced(first, terms.stream().map(builder).toList());
        }
        return nesting.within(operators.size(), () -> {
            SqlNode left = builder.apply(terms.get(0));
            for (int i = 0; i < operators.size(); i++) {
                left = operators.get(i).createCall(left.getParserPosition(), left, builder.apply(terms.get(i + 1)));
            }
            return left;
        });
    }

    private SqlSelect select(SelectContext select) {
        SqlParserPos position = Syntax.position(select);
        List<SqlNode> items = select.selectItem().stream().map(this::item).toList();
        List<SqlNode> conditions = new ArrayList<>();
        SqlNode from = null;
        if (select.relations() != null && !isDual(select.relations())) {
            FromBuilder.Source source = new FromBuilder(expressions, nesting).build(select.relations());
            from = source.node();
            conditions.addAll(source.filters());
        }
        if (select.where() != null) {
            conditions.add(expressions.build(select.where().expression()));
        }
        SqlNodeList keywords = new SqlNodeList(position);
        if (!select.DISTINCT().isEmpty()) {
            keywords.add(SqlSelectKeyword.DISTINCT.symbol(position));
        }
        SqlNodeList windows = new SqlNodeList(position);
        for (NamedWindowContext window : select.namedWindow()) {
            windows.add(new CallBuilder(expressions).window(Nodes.column(Syntax.name(window)), window.window()));
        }
        return new SqlSelect(
                position,
                keywords,
                new SqlNodeList(items, position),
                from,
                conditions.isEmpty() ? null : Nesting.balanced(SqlStdOperatorTable.AND, conditions),
                select.groupBy() == null ? null : groupBy(select.groupBy()),
                select.having == null ? null : expressions.build(select.having),
                windows,
                null,
                null,
                null,
                null,
                null);
    }

    private static boolean isDual(RelationsContext relations) {
        return relations.getStart() == relations.getStop()
                && relations.getStart().getText().equalsIgnoreCase("dual");
    }

    private SqlNode item(SelectItemContext item) {
        SqlParserPos position = Syntax.position(item);
        if (item.star != null) {
            List<String> names = new ArrayList<>(Syntax.withoutCatalog(Syntax.names(item.identifier()), 2));
            names.add("");
            return new SqlIdentifier(names, position);
        }
        SqlNode node = expressions.build(item.expression());
        if (item.getChildCount() == 1) {
            return node instanceof SqlIdentifier ? node : Nodes.as(node, Syntax.source(item));
        }
        String alias = Syntax.name(item.getStop());
        // Calcite reads an empty name as a star.
        SqlIdentifier label = new SqlIdentifier(alias.isEmpty() ? Syntax.source(item.expression()) : alias, position);
        return SqlStdOperatorTable.AS.createCall(position, node, label);
    }

    private SqlNodeList groupBy(GroupByContext groupBy) {
        SqlParserPos position = Syntax.position(groupBy);
        List<SqlNode> items = groupBy.groupItem().stream().map(this::groupItem).toList();
        return new SqlNodeList(
                groupBy.ROLLUP() == null ? items : List.of(SqlStdOperatorTable.ROLLUP.createCall(position, items)),
                position);
    }

    private SqlNode groupItem(GroupItemContext item) {
        List<SqlNode> sets = item.groupingSet().stream().map(this::groupingSet).toList();
        return item.SETS() == null
                ? sets.get(0)
                : SqlStdOperatorTable.GROUPING_SETS.createCall(Syntax.position(item), sets);
    }

    private SqlNode groupingSet(GroupingSetContext set) {
        if (set.expression() == null) {
            return new SqlNodeList(Syntax.position(set));
        }
        SqlNode node = expressions.build(set.expression());
        if (node instanceof SqlCall call && call.getOperator() instanceof SqlUnresolvedFunction function) {
            return switch (function.getName()) {
                case "ROLLUP" -> SqlStdOperatorTable.ROLLUP.createCall(call.getParserPosition(), call.getOperandList());
                case "CUBE" -> SqlStdOperatorTable.CUBE.createCall(call.getParserPosition(), call.getOperandList());
                default -> node;
            };
        }
        return node;
    }
}
