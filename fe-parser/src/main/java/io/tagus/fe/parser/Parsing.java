package io.tagus.fe.parser;

import static java.util.Objects.requireNonNull;

import io.tagus.fe.parser.grammar.TagusSqlParser;
import java.util.function.Function;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Runs the generated parser. */
final class Parsing {
    private Parsing() {}

    /** Tries the quick prediction mode first. What that refuses is nearly always an error, which the full mode finds. */
    static <T extends ParserRuleContext> T tree(String text, StatementLimits limits, Function<TagusSqlParser, T> rule) {
        CommonTokenStream tokens = new CommonTokenStream(new Tokens(text, limits));
        try {
            return rule.apply(new BoundedParser(tokens, PredictionMode.SLL));
        } catch (ParseCancellationException quick) {
            tokens.seek(0);
            try {
                return rule.apply(new BoundedParser(tokens, PredictionMode.LL));
            } catch (ParseCancellationException full) {
                RecognitionException failure = (RecognitionException) requireNonNull(full.getCause());
                throw Unsupported.at(tokens, failure.getOffendingToken())
                        .orElseGet(() -> SyntaxErrors.describe(text, failure));
            }
        }
    }

    /** Stops at the first error, and before the stack runs out. */
    private static final class BoundedParser extends TagusSqlParser {
        private int depth;
        private int expressions;

        BoundedParser(TokenStream tokens, PredictionMode mode) {
            super(tokens);
            removeErrorListeners();
            setErrorHandler(new BailErrorStrategy());
            getInterpreter().setPredictionMode(mode);
        }

        @Override
        public void enterRule(ParserRuleContext context, int state, int rule) {
            Nesting.checkRules(++depth);
            super.enterRule(context, state, rule);
        }

        @Override
        public void exitRule() {
            depth--;
            super.exitRule();
        }

        @Override
        public void enterRecursionRule(ParserRuleContext context, int state, int rule, int precedence) {
            Nesting.checkRules(++depth);
            Nesting.checkRecursion(++expressions);
            super.enterRecursionRule(context, state, rule, precedence);
        }

        @Override
        public void unrollRecursionContexts(ParserRuleContext parent) {
            depth--;
            expressions--;
            super.unrollRecursionContexts(parent);
        }
    }
}
