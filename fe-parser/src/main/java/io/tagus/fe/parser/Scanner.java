package io.tagus.fe.parser;

import io.tagus.fe.parser.grammar.TagusSqlLexer;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenSource;

/** The lexer's tokens without comments. The body of a comment that bears a version up to ours counts as SQL. */
final class Scanner {
    /** 5.7.99, the version that the server announces. */
    private static final int VERSION = 50_799;

    private static final String VERSIONED = "/*!";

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

    /** Never fails. A comment that is not closed comes as its opening token, which no rule accepts. */
    Token next() {
        while (true) {
            Token token = lexer.nextToken();
            int type = token.getType();
            if (type == TagusSqlLexer.COMMENT_START) {
                if (runs(token.getText())) {
                    inVersionedComment = true;
                } else if (!skipComment()) {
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
