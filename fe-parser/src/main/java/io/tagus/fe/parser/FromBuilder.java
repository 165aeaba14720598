package io.tagus.fe.parser;

import io.tagus.common.ErrorCode;
import io.tagus.fe.parser.grammar.TagusSqlParser.AliasContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.AsOfContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.DerivedTableContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.IdentifiersContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.JoinContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.NamedTableContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.NestedRelationsContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.RelationContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.RelationTermContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.RelationsContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.TableFunctionContext;
import io.tagus.fe.parser.node.Nodes;
import io.tagus.fe.parser.node.ObjectName;
import io.tagus.fe.parser.node.TableReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds a FROM clause. */
final class FromBuilder {
    private final ExpressionBuilder expressions;
    private final Nesting nesting;

    /** A FROM item, and the EXISTS tests that its semi and anti joins became, which belong in WHERE. */
    record Source(SqlNode node, List<SqlNode> filters) {}

    FromBuilder(ExpressionBuilder expressions, Nesting nesting) {
        this.expressions = expressions;
        this.nesting = nesting;
    }

    Source build(RelationsContext relations) {
        List<RelationContext> items = relations.relation();
        return nesting.within(items.size() - 1, () -> {
            Source left = relation(items.get(0));
            for (RelationContext item : items.subList(1, items.size())) {
                Source right = relation(item);
                SqlNode node = join(item, left, false, JoinType.COMMA, right, JoinConditionType.NONE, null);
                left = new Source(node, both(left.filters(), right.filters()));
            }
            return left;
        });
    }

    private Source relation(RelationContext relation) {
        return nesting.within(relation.join().size(), () -> {
            Source left = term(relation.relationTerm());
            for (JoinContext join : relation.join()) {
                Source right = term(join.relationTerm());
                if (join.SEMI() == null && join.ANTI() == null) {
                    left = join(join, left, right);
                } else {
                    left = join.LEFT() != null ? filter(join, left, right) : filter(join, right, left);
                }
            }
            return left;
        });
    }

    private Source join(JoinContext join, Source left, Source right) {
        boolean natural = join.NATURAL() != null;
        boolean conditional = join.ON() != null || join.USING() != null;
        JoinType type = type(join, natural || conditional);
        if (natural && conditional) {
            throw SyntaxErrors.at(join.getStart(), "a NATURAL join takes neither ON nor USING");
        }
        if (!natural && !conditional && type != JoinType.CROSS) {
            throw SyntaxErrors.at(join.getStart(), "expected ON or USING after the table of this outer join");
        }
        // A filter in WHERE would drop the rows that the join pads with NULL.
        if ((type.generatesNullsOnLeft() && !left.filters().isEmpty())
                || (type.generatesNullsOnRight() && !right.filters().isEmpty())) {
            throw ErrorCode.UNSUPPORTED.error(
                    "A semi or anti join on the optional side of an outer join is not supported. Put it in a subquery.");
        }
        SqlNode node;
        if (join.ON() != null) {
            node = join(join, left, false, type, right, JoinConditionType.ON, expressions.build(join.expression()));
        } else if (join.USING() != null) {
            SqlNodeList columns = new SqlNodeList(columns(join.identifiers()), Syntax.position(join));
            node = join(join, left, false, type, right, JoinConditionType.USING, columns);
        } else {
            node = join(join, left, natural, type, right, JoinConditionType.NONE, null);
        }
        return new Source(node, both(left.filters(), right.filters()));
    }

    private static JoinType type(JoinContext join, boolean hasCondition) {
        if (join.LEFT() != null) {
            return JoinType.LEFT;
        }
        if (join.RIGHT() != null) {
            return JoinType.RIGHT;
        }
        if (join.FULL() != null) {
            return JoinType.FULL;
        }
        return hasCondition ? JoinType.INNER : JoinType.CROSS;
    }

    private Source filter(JoinContext join, Source kept, Source probed) {
        if (join.ON() == null || join.NATURAL() != null) {
            throw Unsupported.error("A semi or anti join without ON");
        }
        SqlNode condition = Nesting.balanced(
                SqlStdOperatorTable.AND, both(probed.filters(), List.of(expressions.build(join.expression()))));
        SqlNode matches = Nodes.select(List.of(Nodes.as(Nodes.literal(1L), "1")), probed.node(), condition);
        SqlNode exists = ExpressionBuilder.call(SqlStdOperatorTable.EXISTS, join, matches);
        SqlNode test = join.SEMI() != null ? exists : ExpressionBuilder.call(SqlStdOperatorTable.NOT, join, exists);
        return new Source(kept.node(), both(kept.filters(), List.of(test)));
    }

    private Source term(RelationTermContext term) {
        SqlParserPos position = Syntax.position(term);
        if (term instanceof NamedTableContext table) {
            TableReference.Modifier modifier = table.USER_VARIABLE() == null
                    ? null
                    : new TableReference.Modifier(
                            table.USER_VARIABLE().getText().substring(1).toLowerCase(Locale.ROOT),
                            Syntax.pairs(table.arguments().property()));
            List<String> partitions = Syntax.partitions(table.partitionNames());
            SqlNode reference = new TableReference(
                    Syntax.object(table.objectName()),
                    partitions,
                    table.TEMPORARY() != null,
                    modifier,
                    asOf(table.asOf()),
                    null,
                    position);
            return aliased(reference, table.alias(), null);
        }
        if (term instanceof TableFunctionContext function) {
            ObjectName name =
                    new ObjectName(null, Syntax.name(function.identifier()).toLowerCase(Locale.ROOT));
            Map<String, String> arguments = Syntax.pairs(function.arguments().property());
            return aliased(
                    new TableReference(name, List.of(), false, null, null, arguments, position),
                    function.alias(),
                    null);
        }
        if (term instanceof DerivedTableContext derived) {
            return aliased(expressions.queries().build(derived.query()), derived.alias(), derived.identifiers());
        }
        return build(((NestedRelationsContext) term).relations());
    }

    private static TableReference.@Nullable AsOf asOf(@Nullable AsOfContext clause) {
        if (clause == null) {
            return null;
        }
        return clause.VERSION() != null
                ? new TableReference.Version(Literals.count(clause.INTEGER()))
                : new TableReference.Time(Literals.string(clause.STRING()));
    }

    private static Source aliased(SqlNode node, @Nullable AliasContext alias, @Nullable IdentifiersContext columns) {
        if (alias == null) {
            return new Source(node, List.of());
        }
        List<SqlNode> operands = both(List.of(node, Nodes.column(Syntax.name(alias.getStop()))), columns(columns));
        return new Source(SqlStdOperatorTable.AS.createCall(node.getParserPosition(), operands), List.of());
    }

    private static SqlNode join(
            ParserRuleContext at,
            Source left,
            boolean natural,
            JoinType type,
            Source right,
            JoinConditionType conditionType,
            @Nullable SqlNode condition) {
        SqlParserPos position = Syntax.position(at);
        return new SqlJoin(
                position,
                left.node(),
                SqlLiteral.createBoolean(natural, position),
                type.symbol(position),
                right.node(),
                conditionType.symbol(position),
                condition);
    }

    private static List<SqlNode> columns(@Nullable IdentifiersContext names) {
        return Syntax.names(names).stream().<SqlNode>map(Nodes::column).toList();
    }

    private static List<SqlNode> both(List<SqlNode> first, List<SqlNode> second) {
        List<SqlNode> all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }
}
