package io.tagus.fe.parser;

import io.tagus.fe.parser.grammar.TagusSqlLexer;
import io.tagus.fe.parser.grammar.TagusSqlParser;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenFactory;
import org.antlr.v4.runtime.TokenSource;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * What the parser reads. It numbers parameters, makes any word after a dot a name, bounds parentheses, and folds each
 * row of VALUES that has only literals into one token, so that a large INSERT builds no large parse tree.
 */
final class Tokens implements TokenSource {
    /** What tokens cost, measured by the heap that a statement needs. A folded row keeps neither its tokens nor a parse tree. */
    private static final int FULL_COST = 12;

    private static final int ROW_COST = 4;
    private static final int FOLDED_COST = 1;

    /** A row's tokens are held until it ends. No table has columns for more than these. */
    private static final int TOKENS_OF_A_ROW = 16_384;

    private final Scanner scanner;
    private final StatementLimits limits;
    private final Deque<Token> readAhead = new ArrayDeque<>();
    private Place place = Place.START;
    private int previousType = Token.INVALID_TYPE;
    private int depth;
    private int parameters;
    private long cost;

    private enum Place {
        START,
        BEFORE_VALUES,
        IN_VALUES,
        ELSEWHERE
    }

    /** A {@code ?}, and its place among the statement's. */
    static final class Parameter extends CommonToken {
        private static final long serialVersionUID = 1L;

        final int ordinal;

        Parameter(Token token, int ordinal) {
            super(token);
            this.ordinal = ordinal;
        }
    }

    /** A whole row, at the position of its opening parenthesis. */
    static final class LiteralRow extends CommonToken {
        private static final long serialVersionUID = 1L;

        final transient List<SqlNode> values;

        LiteralRow(Token open, List<SqlNode> values) {
            super(open);
            setType(TagusSqlParser.LITERAL_ROW);
            this.values = values;
        }
    }

    Tokens(String text, StatementLimits limits) {
        this.limits = limits;
        this.scanner = new Scanner(CharStreams.fromString(text));
    }

    @Override
    public Token nextToken() {
        Token token = readAhead.isEmpty() ? scanner.next() : readAhead.remove();
        if (token.getType() == TagusSqlLexer.OPEN && place == Place.IN_VALUES && depth == 0 && readAhead.isEmpty()) {
            token = foldRow(token);
        } else if (previousType == TagusSqlLexer.DOT && Words.isKeyword(token.getType())) {
            ((CommonToken) token).setType(TagusSqlLexer.WORD);
        } else if (token.getType() == TagusSqlLexer.PARAMETER) {
            token = new Parameter(token, parameters++);
        }
        pass(token.getType());
        return token;
    }

    private void pass(int type) {
        boolean betweenRows = type == TagusSqlLexer.COMMA && previousType == TagusSqlParser.LITERAL_ROW;
        charge((betweenRows || type == TagusSqlParser.LITERAL_ROW) ? ROW_COST : FULL_COST);
        previousType = type;
        if (type == TagusSqlLexer.OPEN || type == TagusSqlLexer.OPEN_BRACKET || type == TagusSqlLexer.OPEN_BRACE) {
            Nesting.checkParentheses(++depth);
        } else if (type == TagusSqlLexer.CLOSE
                || type == TagusSqlLexer.CLOSE_BRACKET
                || type == TagusSqlLexer.CLOSE_BRACE) {
            depth--;
        }
        if (place == Place.START) {
            place = type == TagusSqlLexer.INSERT || type == TagusSqlLexer.REPLACE
                    ? Place.BEFORE_VALUES
                    : Place.ELSEWHERE;
        } else if (depth == 0 && type == TagusSqlLexer.SELECT) {
            place = Place.ELSEWHERE;
        } else if (depth == 0 && place == Place.BEFORE_VALUES && type == TagusSqlLexer.VALUES) {
            place = Place.IN_VALUES;
        }
    }

    /** The row as one token; or, if it holds more than literals, its parenthesis, with what was read kept for later. */
    private Token foldRow(Token open) {
        List<SqlNode> values = new ArrayList<>();
        int after;
        do {
            Token token = lookAhead();
            boolean negative = token.getType() == TagusSqlLexer.DASH;
            SqlLiteral value = Literals.plain(negative ? lookAhead() : token, SqlParserPos.ZERO);
            if (value == null || (negative && !(value instanceof SqlNumericLiteral))) {
                return open;
            }
            values.add(negative ? Literals.negate((SqlNumericLiteral) value) : value);
            after = lookAhead().getType();
        } while (after == TagusSqlLexer.COMMA);
        if (after != TagusSqlLexer.CLOSE) {
            return open;
        }
        readAhead.clear();
        return new LiteralRow(open, List.copyOf(values));
    }

    private void charge(int more) {
        cost += more;
        limits.checkTokens(cost / FULL_COST);
    }

    private Token lookAhead() {
        charge(readAhead.size() < TOKENS_OF_A_ROW ? FOLDED_COST : FULL_COST);
        Token token = scanner.next();
        readAhead.add(token);
        return token;
    }

    @Override
    public int getLine() {
        return scanner.source().getLine();
    }

    @Override
    public int getCharPositionInLine() {
        return scanner.source().getCharPositionInLine();
    }

    @Override
    public CharStream getInputStream() {
        return scanner.source().getInputStream();
    }

    @Override
    public String getSourceName() {
        return scanner.source().getSourceName();
    }

    @Override
    public void setTokenFactory(TokenFactory<?> factory) {
        scanner.source().setTokenFactory(factory);
    }

    @Override
    public TokenFactory<?> getTokenFactory() {
        return scanner.source().getTokenFactory();
    }
}
