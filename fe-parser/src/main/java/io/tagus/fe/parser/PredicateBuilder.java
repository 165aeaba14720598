package io.tagus.fe.parser;

import static io.tagus.fe.parser.ExpressionBuilder.call;

import io.tagus.fe.parser.grammar.TagusSqlBaseVisitor;
import io.tagus.fe.parser.grammar.TagusSqlLexer;
import io.tagus.fe.parser.grammar.TagusSqlParser.BetweenTestContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ComparatorContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ComparisonTestContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.DistinctTestContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.InTestContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.IsTestContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.LikeTestContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.QuantifiedTestContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.RegexpTestContext;
import io.tagus.fe.parser.node.Nodes;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Builds a comparison or another test of a value that is built already. */
final class PredicateBuilder extends TagusSqlBaseVisitor<SqlNode> {
    private final ExpressionBuilder expressions;
    private final SqlNode left;

    PredicateBuilder(ExpressionBuilder expressions, SqlNode left) {
        this.expressions = expressions;
        this.left = left;
    }

    @Override
    public SqlNode visitComparisonTest(ComparisonTestContext test) {
        return call(comparison(test.comparator()), test, left, expressions.build(test.value()));
    }

    @Override
    public SqlNode visitQuantifiedTest(QuantifiedTestContext test) {
        SqlKind kind = comparison(test.comparator()).getKind();
        if (kind == SqlKind.IS_NOT_DISTINCT_FROM) {
            throw Unsupported.error("<=> with ANY or ALL");
        }
        SqlQuantifyOperator operator =
                test.ALL() != null ? SqlStdOperatorTable.all(kind) : SqlStdOperatorTable.some(kind);
        return call(operator, test, left, expressions.queries().build(test.query()));
    }

    @Override
    public SqlNode visitIsTest(IsTestContext test) {
        boolean not = test.NOT() != null;
        SqlOperator operator =
                switch (test.truth.getType()) {
                    case TagusSqlLexer.TRUE -> not ? SqlStdOperatorTable.IS_NOT_TRUE : SqlStdOperatorTable.IS_TRUE;
                    case TagusSqlLexer.FALSE -> not ? SqlStdOperatorTable.IS_NOT_FALSE : SqlStdOperatorTable.IS_FALSE;
                    default -> not ? SqlStdOperatorTable.IS_NOT_NULL : SqlStdOperatorTable.IS_NULL;
                };
        return call(operator, test, left);
    }

    @Override
    public SqlNode visitDistinctTest(DistinctTestContext test) {
        SqlNode same = call(SqlStdOperatorTable.IS_NOT_DISTINCT_FROM, test, left, expressions.build(test.value()));
        return test.NOT() != null ? same : call(SqlStdOperatorTable.NOT, test, same);
    }

    @Override
    public SqlNode visitBetweenTest(BetweenTestContext test) {
        SqlOperator operator = test.NOT() != null ? SqlStdOperatorTable.NOT_BETWEEN : SqlStdOperatorTable.BETWEEN;
        return call(operator, test, left, expressions.build(test.value(0)), expressions.build(test.value(1)));
    }

    @Override
    public SqlNode visitInTest(InTestContext test) {
        SqlNode right =
                test.query() != null ? expressions.queries().build(test.query()) : expressions.list(test.expressions());
        return call(test.NOT() != null ? SqlStdOperatorTable.NOT_IN : SqlStdOperatorTable.IN, test, left, right);
    }

    @Override
    public SqlNode visitLikeTest(LikeTestContext test) {
        SqlOperator operator = test.NOT() != null ? SqlStdOperatorTable.NOT_LIKE : SqlStdOperatorTable.LIKE;
        SqlNode pattern = expressions.build(test.value());
        return test.ESCAPE() == null
                ? call(operator, test, left, pattern)
                : call(operator, test, left, pattern, Nodes.literal(Literals.string(test.STRING())));
    }

    @Override
    public SqlNode visitRegexpTest(RegexpTestContext test) {
        SqlNode match = call(Nodes.functionOperator("REGEXP"), test, left, expressions.build(test.value()));
        return test.NOT() != null ? call(SqlStdOperatorTable.NOT, test, match) : match;
    }

    private static SqlOperator comparison(ComparatorContext comparator) {
        return switch (comparator.getStart().getType()) {
            case TagusSqlLexer.EQUAL -> SqlStdOperatorTable.EQUALS;
            case TagusSqlLexer.NULL_SAFE_EQUAL -> SqlStdOperatorTable.IS_NOT_DISTINCT_FROM;
            case TagusSqlLexer.BELOW -> SqlStdOperatorTable.LESS_THAN;
            case TagusSqlLexer.AT_MOST -> SqlStdOperatorTable.LESS_THAN_OR_EQUAL;
            case TagusSqlLexer.ABOVE -> SqlStdOperatorTable.GREATER_THAN;
            case TagusSqlLexer.AT_LEAST -> SqlStdOperatorTable.GREATER_THAN_OR_EQUAL;
            default -> SqlStdOperatorTable.NOT_EQUALS;
        };
    }
}
