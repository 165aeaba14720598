package io.tagus.fe.parser;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.parser.grammar.TagusSqlLexer;
import io.tagus.fe.parser.grammar.TagusSqlParser;
import io.tagus.fe.parser.grammar.TagusSqlParser.AccountStatementContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ClusterStatementContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.DatabaseStatementContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ExplainContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.QueryContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ResourceStatementContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.RowChangeContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.SessionStatementContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ShowContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.SingleExpressionContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.SnapshotStatementContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.StatementContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.TableStatementContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.TransactionStatementContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ViewStatementContext;
import io.tagus.fe.parser.statement.Explain;
import io.tagus.fe.parser.statement.Query;
import io.tagus.fe.parser.statement.SessionStatement;
import io.tagus.fe.parser.statement.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.tree.ParseTree;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * Turns SQL text into statements. It keeps no state, so threads may share one.
 *
 * <p>Bad text raises a {@link TagusException}: SYNTAX, UNSUPPORTED for known SQL that Tagus does not run, or
 * LIMIT_EXCEEDED for text that is too large or too deep.
 */
public final class SqlParser {
    private final StatementLimits limits;

    public SqlParser() {
        this(StatementLimits.LOOSEST);
    }

    public SqlParser(StatementLimits limits) {
        this.limits = limits;
    }

    /** One statement, with or without a semicolon. Each {@code ?} stays a parameter. */
    public Statement parse(String text) {
        return build(text, null);
    }

    /** One statement, with the values as literals in place of its {@code ?} marks. */
    public Statement parse(String text, List<? extends @Nullable Object> values) {
        return build(text, values);
    }

    public List<Statement> parseAll(String text) {
        return split(text).stream().map(this::parse).toList();
    }

    /** A query on its own, such as the stored text of a view. */
    public SqlNode parseQuery(String text) {
        if (parse(text) instanceof Query query) {
            return query.query();
        }
        throw ErrorCode.SYNTAX.error("Syntax error at line 1, column 1: expected a query");
    }

    public SqlNode parseExpression(String text) {
        SingleExpressionContext tree = Parsing.tree(text, limits, TagusSqlParser::singleExpression);
        return new ExpressionBuilder(null, limits.levels()).build(tree.expression());
    }

    /**
     * The texts between semicolons, without parsing them, so that the statements before a bad one can run. Texts with
     * only comments are left out, unless there is no other.
     */
    public List<String> split(String text) {
        if (text.indexOf(';') < 0) {
            return List.of(text.strip());
        }
        CharStream input = CharStreams.fromString(text);
        Scanner scanner = new Scanner(input);
        List<String> statements = new ArrayList<>();
        int start = 0;
        boolean hasTokens = false;
        Token token;
        do {
            token = scanner.next();
            if (token.getType() == TagusSqlLexer.SEMICOLON || token.getType() == Token.EOF) {
                if (hasTokens) {
                    limits.checkTokens(statements.size());
                    statements.add(input.getText(Interval.of(start, token.getStartIndex() - 1))
                            .strip());
                }
                start = token.getStartIndex() + 1;
                hasTokens = false;
            } else {
                hasTokens = true;
            }
        } while (token.getType() != Token.EOF);
        return statements.isEmpty() ? List.of(text.strip()) : statements;
    }

    /** A query's text with the database written before each table that has none, to mean the same in any session. */
    public String qualifyTables(String query, String database) {
        return TableQualifier.qualify(query, database);
    }

    public int parameterCount(String text) {
        return new Scanner(CharStreams.fromString(text)).countParameters();
    }

    /** The text for a log: it ends in {@code ***} where a password or key may begin. It need not be valid SQL. */
    public static String redact(String text) {
        int secret = Secrets.start(text);
        return secret == text.length() ? text : text.substring(0, secret) + " ***";
    }

    /** Like {@link #redact}, for at least so many characters of the text without its comments and runs of blanks. */
    public static String redactBare(String text, int characters) {
        Scanner scanner = new Scanner(CharStreams.fromString(text));
        StringBuilder bare = new StringBuilder();
        int end = 0;
        for (Token token = scanner.next();
                token.getType() != Token.EOF && bare.length() <= characters;
                token = scanner.next()) {
            bare.append((token.getStartIndex() > end && !bare.isEmpty()) ? " " : "")
                    .append(token.getText());
            end = token.getStopIndex() + 1;
        }
        return redact(bare.toString());
    }

    /** Every keyword in alphabetical order, and whether it needs backticks to be a name. */
    public static Map<String, Boolean> keywords() {
        return Words.keywords();
    }

    private Statement build(String text, @Nullable List<? extends @Nullable Object> values) {
        StatementContext tree =
                Parsing.tree(text, limits, TagusSqlParser::singleStatement).statement();
        return tree == null
                ? new SessionStatement.Empty()
                : statement(tree, new ExpressionBuilder(values, limits.levels()));
    }

    private static Statement statement(StatementContext tree, ExpressionBuilder expressions) {
        ParseTree body = tree.getChild(0);
        if (body instanceof QueryContext query) {
            return new Query(expressions.queries().build(query));
        }
        if (body instanceof ExplainContext explain) {
            Statement explained = explain.query() != null
                    ? new Query(expressions.queries().build(explain.query()))
                    : explain.rowChange().accept(new WriteBuilder(expressions));
            if (explain.ANALYZE() != null && explain.query() == null) {
                throw Unsupported.error("EXPLAIN ANALYZE of a statement that changes rows");
            }
            return new Explain(explained, explain.VERBOSE() != null, explain.ANALYZE() != null);
        }
        if (body instanceof RowChangeContext || body instanceof TransactionStatementContext) {
            return body.accept(new WriteBuilder(expressions));
        }
        if (body instanceof DatabaseStatementContext || body instanceof TableStatementContext) {
            return body.accept(new TableBuilder(expressions.queries()));
        }
        if (body instanceof ViewStatementContext) {
            return body.accept(new ViewBuilder(expressions.queries()));
        }
        if (body instanceof AccountStatementContext || body instanceof ClusterStatementContext) {
            return body.accept(new AdministrationBuilder());
        }
        if (body instanceof SnapshotStatementContext) {
            return body.accept(new SnapshotBuilder());
        }
        if (body instanceof ResourceStatementContext) {
            return body.accept(new ResourceBuilder());
        }
        if (body instanceof SessionStatementContext) {
            return body.accept(new SessionBuilder(expressions));
        }
        return body instanceof ShowContext show
                ? new ShowBuilder(show, expressions).build()
                : ShowBuilder.describe(tree.describe());
    }
}
