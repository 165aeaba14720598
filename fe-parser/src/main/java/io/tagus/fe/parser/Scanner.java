package io.tagus.fe.parser;

import io.tagus.fe.parser.grammar.TagusSqlLexer;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenSource;
import org.antlr.v4.runtime.misc.Interval;

/** The lexer's tokens without comments. The body of a comment that bears a version up to ours counts as SQL. */
final class Scanner {
    /** The text of the token that stands for a hint which cannot be passed over. */
    static final String HINT = "/*+";

    /** 5.7.99, the version that the server announces. */
    private static final int VERSION = 50_799;

    private static final String VERSIONED = "/*!";

    /** Hints are comments, but to pass over a SET_VAR of one of these would give another answer than was asked for. */
    private static final Pattern DECISIVE_VARIABLE = Pattern.compile(
            "(?i)\\b(time_zone|sql_mode|sql_select_limit|enable_strict_cast|enable_decimal256|skip_delete_\\w+)['\"`]?\\s*=");

    private final CharStream input;
    private final TagusSqlLexer lexer;
    private boolean inVersionedComment;

    Scanner(CharStream input) {
        this.input = input;
        this.lexer = new TagusSqlLexer(input);
    }

    TokenSource source() {
        return lexer;
    }

    /** Never fails. An unclosed comment or a decisive hint comes as its opening token, which no rule accepts. */
    Token next() {
        while (true) {
            Token token = lexer.nextToken();
            int type = token.getType();
            if (type == TagusSqlLexer.COMMENT_START) {
                if (runs(token.getText())) {
                    inVersionedComment = true;
                } else if (!skipComment()) {
                    return token;
                } else if (isDecisiveHint(token)) {
                    ((CommonToken) token).setText(HINT);
                    return token;
                }
            } else if (type == TagusSqlLexer.STAR && inVersionedComment && input.LA(1) == '/') {
                advance();
                inVersionedComment = false;
            } else if (type == TagusSqlLexer.DASH && token.getCharPositionInLine() == 0 && input.LA(1) == '-') {
                // Elsewhere two dashes need a blank after them, since 5--1 is a subtraction.
                skipLine();
            } else {
                return token;
            }
        }
    }

    int countParameters() {
        int count = 0;
        for (Token token = next(); token.getType() != Token.EOF; token = next()) {
            if (token.getType() == TagusSqlLexer.PARAMETER) {
                count++;
            }
        }
        return count;
    }

    private static boolean runs(String opening) {
        return opening.equals(VERSIONED)
                || (opening.startsWith(VERSIONED)
                        && Integer.parseInt(opening.substring(VERSIONED.length())) <= VERSION);
    }

    private boolean isDecisiveHint(Token opening) {
        String comment = input.getText(Interval.of(opening.getStartIndex(), input.index() - 1));
        return comment.startsWith(HINT) && DECISIVE_VARIABLE.matcher(comment).find();
    }

    private boolean skipComment() {
        while (input.LA(1) != CharStream.EOF) {
            boolean closes = input.LA(1) == '*' && input.LA(2) == '/';
            advance();
            if (closes) {
                advance();
                return true;
            }
        }
        return false;
    }

    private void skipLine() {
        while (input.LA(1) != CharStream.EOF && input.LA(1) != '\n') {
            advance();
        }
    }

    private void advance() {
        lexer.getInterpreter().consume(input);
    }
}
