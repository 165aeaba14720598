package io.tagus.fe.parser;

import io.tagus.fe.parser.grammar.TagusSqlLexer;
import io.tagus.fe.parser.grammar.TagusSqlParser;
import java.util.Map;
import java.util.TreeMap;
import org.antlr.v4.runtime.Vocabulary;
import org.antlr.v4.runtime.misc.IntervalSet;

/** What the grammar says about keywords. */
final class Words {
    private static final IntervalSet NAMES = firstOf(TagusSqlParser.RULE_identifier);
    private static final IntervalSet KEYWORDS = findKeywords();

    private Words() {}

    static boolean isKeyword(int tokenType) {
        return KEYWORDS.contains(tokenType);
    }

    /** The tokens that a rule may begin with. */
    static IntervalSet firstOf(int rule) {
        return TagusSqlParser._ATN.nextTokens(TagusSqlParser._ATN.ruleToStartState[rule]);
    }

    static Map<String, Boolean> keywords() {
        Map<String, Boolean> reserved = new TreeMap<>();
        for (int type : KEYWORDS.toList()) {
            reserved.put(TagusSqlLexer.VOCABULARY.getSymbolicName(type), !NAMES.contains(type));
        }
        return reserved;
    }

    private static IntervalSet findKeywords() {
        Vocabulary vocabulary = TagusSqlLexer.VOCABULARY;
        IntervalSet keywords = new IntervalSet();
        for (int type = 1; type <= vocabulary.getMaxTokenType(); type++) {
            if (("'" + vocabulary.getSymbolicName(type) + "'").equals(vocabulary.getLiteralName(type))) {
                keywords.add(type);
            }
        }
        keywords.setReadonly(true);
        return keywords;
    }
}
