package io.tagus.fe.parser;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.parser.grammar.TagusSqlLexer;
import io.tagus.fe.parser.grammar.TagusSqlParser;
import io.tagus.fe.parser.grammar.TagusSqlParser.SingleStatementContext;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.ATNConfig;
import org.antlr.v4.runtime.atn.Transition;
import org.antlr.v4.runtime.misc.IntervalSet;

/** Words syntax errors: where, what was found, and what was expected. */
final class SyntaxErrors {
    private static final int MOST_QUOTED = 40;
    private static final int MOST_CHOICES = 14;

    private SyntaxErrors() {}

    /** For text that the grammar accepts but that means nothing. */
    static TagusException at(Token token, String problem) {
        return ErrorCode.SYNTAX.error("Syntax error at %s: %s", place(token), problem);
    }

    static TagusException describe(String text, RecognitionException failure) {
        Token token = failure.getOffendingToken();
        if (token.getType() == TagusSqlLexer.COMMENT_START) {
            return at(token, "the comment is never closed");
        }
        if (token.getType() == TagusSqlLexer.UNRECOGNIZED && "'\"`".contains(token.getText())) {
            return at(token, "the quote is never closed");
        }
        boolean atStart = token.getTokenIndex() == 0 && failure.getCtx() instanceof SingleStatementContext;
        String expected = "expected " + (atStart ? "a statement" : choices(expectedTokens(failure)));
        if (token.getType() == Token.EOF) {
            return at(token, expected + ", but the statement ends");
        }
        if (token.getStopIndex() >= text.codePointCount(0, Secrets.start(text))) {
            return at(token, expected);
        }
        String found = token.getText();
        String shown = found.length() > MOST_QUOTED ? found.substring(0, MOST_QUOTED) + "..." : found;
        String hint = !atStart
                        && Words.isKeyword(token.getType())
                        && expectedTokens(failure).contains(TagusSqlLexer.WORD)
                ? ". To use that reserved word as a name, put it in backticks."
                : "";
        return ErrorCode.SYNTAX.error("Syntax error at %s, near '%s': %s%s", place(token), shown, expected, hint);
    }

    private static String place(Token token) {
        return "line " + token.getLine() + ", column " + (token.getCharPositionInLine() + 1);
    }

    /** When a choice fails some tokens ahead, what counts is what could have come there, not where it began. */
    private static IntervalSet expectedTokens(RecognitionException failure) {
        IntervalSet tokens = new IntervalSet();
        if (failure instanceof NoViableAltException choice && choice.getDeadEndConfigs() != null) {
            for (ATNConfig config : choice.getDeadEndConfigs()) {
                for (Transition transition : config.state.getTransitions()) {
                    tokens.addAll(transition.label());
                }
            }
        }
        return tokens.isNil() ? failure.getExpectedTokens() : tokens;
    }

    private static String choices(IntervalSet tokens) {
        if (tokens.contains(TagusSqlLexer.CASE)) {
            return "an expression";
        }
        if (tokens.contains(Token.EOF)) {
            return "the next clause or the end of the statement";
        }
        List<String> choices = new ArrayList<>();
        IntervalSet rest = tokens;
        if (tokens.contains(TagusSqlLexer.WORD)) {
            choices.add("a name");
            rest = tokens.subtract(Words.firstOf(TagusSqlParser.RULE_identifier));
        }
        rest.toList().stream().map(SyntaxErrors::tokenName).distinct().forEach(choices::add);
        if (choices.size() > MOST_CHOICES) {
            return String.join(", ", choices.subList(0, MOST_CHOICES)) + " or the like";
        }
        String last = choices.remove(choices.size() - 1);
        return choices.isEmpty() ? last : String.join(", ", choices) + " or " + last;
    }

    private static String tokenName(int type) {
        return switch (type) {
            case TagusSqlParser.STRING, TagusSqlParser.NATIONAL_STRING, TagusSqlParser.HEX_STRING -> "a string";
            case TagusSqlParser.INTEGER, TagusSqlParser.DECIMAL, TagusSqlParser.FLOAT, TagusSqlParser.HEX_NUMBER ->
                "a number";
            case TagusSqlParser.USER_VARIABLE, TagusSqlParser.SYSTEM_VARIABLE -> "a variable";
            case TagusSqlParser.QUOTED_NAME -> "a name";
            case TagusSqlParser.LITERAL_ROW -> "'('";
            default ->
                Words.isKeyword(type)
                        ? TagusSqlParser.VOCABULARY.getSymbolicName(type)
                        : TagusSqlParser.VOCABULARY.getDisplayName(type);
        };
    }
}
