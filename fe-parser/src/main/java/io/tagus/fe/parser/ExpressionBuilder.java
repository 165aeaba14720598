package io.tagus.fe.parser;

import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.ValueText;
import io.tagus.common.type.Values;
import io.tagus.fe.parser.grammar.TagusSqlBaseVisitor;
import io.tagus.fe.parser.grammar.TagusSqlLexer;
import io.tagus.fe.parser.grammar.TagusSqlParser.ArrayLiteralContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.BinaryContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.CallContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.CaseExpressionContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.CastContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.CollatedContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ColumnContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ConjunctionContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ConvertContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.CountContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ExclusionContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ExistsContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ExpressionContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ExpressionsContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.IntervalContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.JsonArrowContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.LiteralValueContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.MapLiteralContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.NiladicCallContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ParameterContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ParenthesizedContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.PositionContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.PredicateContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.SliceContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.SortKeyContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.StructLiteralContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.SubqueryContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.SubscriptContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.TemporalLiteralContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.TestContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.UnaryContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ValueContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ValueOrDefaultContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.VariableContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.VariableValueContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.WhenClauseContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.WhereContext;
import io.tagus.fe.parser.node.CastType;
import io.tagus.fe.parser.node.Nodes;
import io.tagus.fe.parser.node.Variable;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds the expressions of one statement. */
final class ExpressionBuilder extends TagusSqlBaseVisitor<SqlNode> {
    private final @Nullable List<? extends @Nullable Object> values;
    private final Nesting nesting;
    private final QueryBuilder queries;
    private final CallBuilder calls = new CallBuilder(this);
    private Set<String> loadFields = Set.of();

    /** @param values those of the {@code ?} marks; null to leave them unbound */
    ExpressionBuilder(@Nullable List<? extends @Nullable Object> values, int mostLevels) {
        this.values = values;
        this.nesting = new Nesting(mostLevels);
        this.queries = new QueryBuilder(this, nesting);
    }

    QueryBuilder queries() {
        return queries;
    }

    /** From now on, these {@code @names} are fields of a loaded file and not variables. */
    void useLoadFields(List<String> fields) {
        loadFields = Set.copyOf(fields);
    }

    SqlNode build(ParserRuleContext context) {
        return context instanceof ValueContext ? nesting.within(1, () -> context.accept(this)) : context.accept(this);
    }

    List<SqlNode> all(List<? extends ParserRuleContext> contexts) {
        List<SqlNode> nodes = new ArrayList<>(contexts.size());
        for (ParserRuleContext context : contexts) {
            nodes.add(build(context));
        }
        return nodes;
    }

    SqlNodeList list(ExpressionsContext list) {
        return new SqlNodeList(all(list.expression()), Syntax.position(list));
    }

    @Nullable
    SqlNode where(@Nullable WhereContext where) {
        return where == null ? null : build(where.expression());
    }

    Variable variable(VariableContext variable) {
        SqlParserPos position = Syntax.position(variable);
        if (variable.SYSTEM_VARIABLE() == null) {
            String name = variable.AT() == null ? variable.getText().substring(1) : Syntax.name(variable.getStop());
            return new Variable(Variable.Scope.USER, name, position);
        }
        String name = variable.getText().substring(2).toLowerCase(Locale.ROOT);
        Variable.Scope scope = name.startsWith("global.") ? Variable.Scope.GLOBAL : Variable.Scope.SESSION;
        return new Variable(scope, name.replaceFirst("^(global|session|local)\\.", ""), position);
    }

    /** A row count. One past the largest BIGINT means no limit in MySQL, and a driver may bind one as text. */
    @Override
    public SqlNode visitCount(CountContext count) {
        String digits = count.getText();
        if (count.PARAMETER() != null) {
            SqlNode bound = parameter(count.PARAMETER());
            if (bound instanceof SqlDynamicParam) {
                return bound;
            }
            digits = bound instanceof SqlLiteral literal ? String.valueOf(Nodes.value(literal)) : "";
        }
        if (!digits.matches("\\d{1,30}")) {
            throw ErrorCode.WRONG_ARGUMENTS.error("LIMIT and OFFSET take a whole number from 0, not '%s'", digits);
        }
        return Nodes.literal(
                new BigInteger(digits).min(BigInteger.valueOf(Long.MAX_VALUE)).longValue());
    }

    @Override
    public SqlNode visitValueOrDefault(ValueOrDefaultContext value) {
        return value.DEFAULT() != null ? call(SqlStdOperatorTable.DEFAULT, value) : build(value.expression());
    }

    @Override
    public SqlNode visitSortKey(SortKeyContext key) {
        SqlNode node = build(key.expression());
        if (key.DESC() != null) {
            node = call(SqlStdOperatorTable.DESC, key, node);
        }
        if (key.NULLS() == null) {
            return node;
        }
        return call(key.FIRST() != null ? SqlStdOperatorTable.NULLS_FIRST : SqlStdOperatorTable.NULLS_LAST, key, node);
    }

    @Override
    public SqlNode visitExpression(ExpressionContext expression) {
        return Nesting.balanced(SqlStdOperatorTable.OR, all(expression.exclusion()));
    }

    @Override
    public SqlNode visitExclusion(ExclusionContext exclusion) {
        List<SqlNode> operands = all(exclusion.conjunction());
        return operands.size() == 1 ? operands.get(0) : Nesting.balanced(Nodes.functionOperator("XOR"), operands);
    }

    @Override
    public SqlNode visitConjunction(ConjunctionContext conjunction) {
        return Nesting.balanced(SqlStdOperatorTable.AND, all(conjunction.predicate()));
    }

    @Override
    public SqlNode visitPredicate(PredicateContext predicate) {
        if (predicate.getChildCount() == 1) {
            return build(predicate.value());
        }
        return nesting.within(predicate.getChildCount() - 1, () -> {
            SqlNode node = build(predicate.value());
            for (TestContext test : predicate.test()) {
                node = test.accept(new PredicateBuilder(this, node));
            }
            for (int nots = predicate.NOT().size(); nots > 0; nots--) {
                node = call(SqlStdOperatorTable.NOT, predicate, node);
            }
            return node;
        });
    }

    @Override
    public SqlNode visitCollated(CollatedContext collated) {
        String collation = Syntax.name(collated.name());
        if (!CharacterSets.comparesBytes(collation)) {
            throw ErrorCode.UNSUPPORTED.error(
                    "COLLATE %s is not supported: text compares by its bytes. Compare LOWER() of both sides.",
                    collation);
        }
        return build(collated.value());
    }

    @Override
    public SqlNode visitUnary(UnaryContext unary) {
        SqlNode operand = numeric(unary.value());
        return switch (unary.operator.getType()) {
            case TagusSqlLexer.DASH ->
                operand instanceof SqlNumericLiteral number
                        ? Literals.negate(number)
                        : call(SqlStdOperatorTable.UNARY_MINUS, unary, operand);
            case TagusSqlLexer.TILDE -> call(Nodes.functionOperator("BITNOT"), unary, operand);
            case TagusSqlLexer.BANG -> call(SqlStdOperatorTable.NOT, unary, operand);
            default -> operand;
        };
    }

    @Override
    public SqlNode visitBinary(BinaryContext binary) {
        int operator = binary.operator.getType();
        ValueContext left = binary.value(0);
        ValueContext right = binary.value(1);
        if ((operator == TagusSqlLexer.PLUS || operator == TagusSqlLexer.DASH)
                && right.getChild(0) instanceof IntervalContext interval) {
            return calls.shift(build(left), interval, operator == TagusSqlLexer.PLUS);
        }
        if (operator == TagusSqlLexer.PLUS && left.getChild(0) instanceof IntervalContext interval) {
            return calls.shift(build(right), interval, true);
        }
        return call(arithmetic(operator), binary, numeric(left), numeric(right));
    }

    @Override
    public SqlNode visitLiteralValue(LiteralValueContext value) {
        return Literals.of(value.literal());
    }

    @Override
    public SqlNode visitTemporalLiteral(TemporalLiteralContext literal) {
        String text = Literals.string(literal.STRING());
        int point = text.indexOf('.');
        int scale = point < 0 ? 0 : Math.min(text.length() - point - 1, ColumnType.MAX_DATETIME_SCALE);
        ColumnType type = literal.DATE() != null ? ColumnType.DATE : ColumnType.datetime(scale);
        // Unlike a cast, which would give NULL, a literal that is no date is an error.
        String checked = ValueText.of(Values.convert(text, type), type);
        return CastType.cast(Nodes.literal(checked), type, Syntax.position(literal));
    }

    @Override
    public SqlNode visitParameter(ParameterContext parameter) {
        return parameter(parameter.PARAMETER());
    }

    @Override
    public SqlNode visitVariableValue(VariableValueContext value) {
        Variable variable = variable(value.variable());
        String field = "@" + variable.name();
        return variable.scope() == Variable.Scope.USER && loadFields.contains(field) ? Nodes.column(field) : variable;
    }

    @Override
    public SqlNode visitInterval(IntervalContext interval) {
        throw SyntaxErrors.at(interval.getStart(), "an INTERVAL can only be added to or subtracted from a date");
    }

    @Override
    public SqlNode visitCaseExpression(CaseExpressionContext choice) {
        SqlParserPos position = Syntax.position(choice);
        SqlNodeList whens = new SqlNodeList(position);
        SqlNodeList thens = new SqlNodeList(position);
        for (WhenClauseContext clause : choice.whenClause()) {
            whens.add(build(clause.expression(0)));
            thens.add(build(clause.expression(1)));
        }
        SqlNode operand = choice.operand == null ? null : build(choice.operand);
        SqlNode otherwise = choice.otherwise == null ? null : build(choice.otherwise);
        return SqlCase.createSwitched(position, operand, whens, thens, otherwise);
    }

    @Override
    public SqlNode visitExists(ExistsContext exists) {
        return call(SqlStdOperatorTable.EXISTS, exists, queries.build(exists.query()));
    }

    @Override
    public SqlNode visitCast(CastContext cast) {
        CharacterSets.checkCast(cast.characterSet());
        return CastType.cast(build(cast.expression()), DataTypes.ofCast(cast.dataType()), Syntax.position(cast));
    }

    @Override
    public SqlNode visitConvert(ConvertContext convert) {
        CharacterSets.checkCast(convert.characterSet());
        if (convert.USING() != null) {
            CharacterSets.checkCast(Syntax.name(convert.name()));
        }
        ColumnType type = convert.USING() != null ? ColumnType.STRING : DataTypes.ofCast(convert.dataType());
        return CastType.cast(build(convert.expression()), type, Syntax.position(convert));
    }

    @Override
    public SqlNode visitPosition(PositionContext position) {
        return Nodes.function("LOCATE", Syntax.position(position), all(position.value()));
    }

    @Override
    public SqlNode visitCall(CallContext call) {
        return calls.build(call);
    }

    @Override
    public SqlNode visitNiladicCall(NiladicCallContext call) {
        return Nodes.function(call.getText(), Syntax.position(call), List.of());
    }

    @Override
    public SqlNode visitColumn(ColumnContext column) {
        List<String> names = Syntax.names(column.qualifiedName().identifier());
        return new SqlIdentifier(Syntax.withoutCatalog(names, 3), Syntax.position(column));
    }

    @Override
    public SqlNode visitSubquery(SubqueryContext subquery) {
        return queries.build(subquery.query());
    }

    @Override
    public SqlNode visitParenthesized(ParenthesizedContext parentheses) {
        List<SqlNode> items = all(parentheses.expressions().expression());
        return items.size() == 1
                ? items.get(0)
                : SqlStdOperatorTable.ROW.createCall(Syntax.position(parentheses), items);
    }

    @Override
    public SqlNode visitSubscript(SubscriptContext subscript) {
        return function("ELEMENT_AT", subscript, List.of(subscript.value(), subscript.index));
    }

    @Override
    public SqlNode visitSlice(SliceContext slice) {
        return function("ARRAY_SLICE", slice, slice.getRuleContexts(ParserRuleContext.class));
    }

    @Override
    public SqlNode visitJsonArrow(JsonArrowContext arrow) {
        String text = arrow.JSON_ARROW().getText();
        SqlNode path = Nodes.literal(Literals.unquote(text.substring(text.indexOf('$') - 1)));
        SqlNode found = Nodes.function("JSON_EXTRACT", Syntax.position(arrow), List.of(build(arrow.value()), path));
        return text.startsWith("->>") ? Nodes.function("JSON_UNQUOTE", Syntax.position(arrow), List.of(found)) : found;
    }

    @Override
    public SqlNode visitArrayLiteral(ArrayLiteralContext array) {
        return function(
                "ARRAY",
                array,
                array.expressions() == null ? List.of() : array.expressions().expression());
    }

    @Override
    public SqlNode visitMapLiteral(MapLiteralContext map) {
        return function(
                "MAP",
                map,
                map.entry().stream()
                        .flatMap(entry -> entry.expression().stream())
                        .toList());
    }

    @Override
    public SqlNode visitStructLiteral(StructLiteralContext struct) {
        return function("STRUCT", struct, struct.expressions().expression());
    }

    private SqlNode function(String name, ParserRuleContext at, List<? extends ParserRuleContext> arguments) {
        return Nodes.function(name, Syntax.position(at), all(arguments));
    }

    static SqlCall call(SqlOperator operator, ParserRuleContext at, SqlNode... operands) {
        return operator.createCall(Syntax.position(at), operands);
    }

    private SqlNode parameter(TerminalNode mark) {
        Tokens.Parameter token = (Tokens.Parameter) mark.getSymbol();
        if (values == null) {
            return new SqlDynamicParam(
                    token.ordinal, new SqlParserPos(token.getLine(), token.getCharPositionInLine() + 1));
        }
        if (token.ordinal >= values.size()) {
            throw ErrorCode.WRONG_ARGUMENTS.error(
                    "Parameter %s has no value. Only a prepared statement may have a '?'.", token.ordinal + 1);
        }
        return Nodes.literal(values.get(token.ordinal));
    }

    private SqlNode numeric(ValueContext value) {
        boolean hex = value.getStart() == value.getStop() && value.getStart().getType() == TagusSqlLexer.HEX_NUMBER;
        return hex ? Literals.hexNumber(value.getStart(), Syntax.position(value)) : build(value);
    }

    private static SqlOperator arithmetic(int token) {
        return switch (token) {
            case TagusSqlLexer.PLUS -> SqlStdOperatorTable.PLUS;
            case TagusSqlLexer.DASH -> SqlStdOperatorTable.MINUS;
            case TagusSqlLexer.STAR -> SqlStdOperatorTable.MULTIPLY;
            case TagusSqlLexer.SLASH -> SqlStdOperatorTable.DIVIDE;
            case TagusSqlLexer.PERCENT, TagusSqlLexer.MOD -> Nodes.functionOperator("MOD");
            case TagusSqlLexer.DIV -> Nodes.functionOperator("DIV");
            case TagusSqlLexer.AMPERSAND -> Nodes.functionOperator("BITAND");
            case TagusSqlLexer.PIPE -> Nodes.functionOperator("BITOR");
            case TagusSqlLexer.CARET -> Nodes.functionOperator("BITXOR");
            case TagusSqlLexer.SHIFT_LEFT -> Nodes.functionOperator("BIT_SHIFT_LEFT");
            case TagusSqlLexer.ABOVE -> Nodes.functionOperator("BIT_SHIFT_RIGHT");
            default -> throw new IllegalArgumentException("Token " + token + " is no arithmetic operator");
        };
    }
}
