package io.tagus.fe.parser;

import io.tagus.common.ErrorCode;
import io.tagus.fe.parser.grammar.TagusSqlLexer;
import io.tagus.fe.parser.grammar.TagusSqlParser.AliasContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.CommentContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.DatabaseNameContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.IdentifiersContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ObjectNameContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.PartitionNamesContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.PropertiesContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.PropertyContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.PropertyListContext;
import io.tagus.fe.parser.node.ObjectName;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Reads the small pieces that every statement family shares: names, lists of them, comments and properties. */
final class Syntax {
    private static final String CATALOG = "internal";

    private Syntax() {}

    static SqlParserPos position(ParserRuleContext context) {
        return new SqlParserPos(context.getStart().getLine(), context.getStart().getCharPositionInLine() + 1);
    }

    /** The text as it was written, comments and blanks inside it included. */
    static String source(ParserRuleContext context) {
        Token first = context.getStart();
        return first.getInputStream()
                .getText(Interval.of(first.getStartIndex(), context.getStop().getStopIndex()));
    }

    /** The name that a rule of one token stands for, whether it is a word, in backticks or a string. */
    static String name(ParserRuleContext context) {
        return name(context.getStart());
    }

    static String name(Token token) {
        String text = token.getText();
        if (token.getType() == TagusSqlLexer.STRING) {
            return Literals.string(token);
        }
        if (token.getType() != TagusSqlLexer.QUOTED_NAME) {
            return text;
        }
        if (text.length() == 2) {
            throw SyntaxErrors.at(token, "a name cannot be empty");
        }
        return text.substring(1, text.length() - 1).replace("``", "`");
    }

    static String upperName(ParserRuleContext context) {
        return name(context).toUpperCase(Locale.ROOT);
    }

    static List<String> names(List<? extends ParserRuleContext> contexts) {
        return contexts.stream().map(Syntax::name).toList();
    }

    static List<String> names(@Nullable IdentifiersContext list) {
        return list == null ? List.of() : names(list.identifier());
    }

    static List<String> partitions(@Nullable PartitionNamesContext clause) {
        if (clause == null) {
            return List.of();
        }
        return clause.identifier() != null ? List.of(name(clause.identifier())) : names(clause.identifiers());
    }

    static @Nullable String alias(@Nullable AliasContext alias) {
        return alias == null ? null : name(alias.getStop());
    }

    static ObjectName object(ObjectNameContext context) {
        List<String> parts = withoutCatalog(names(context.identifier()), 2);
        return parts.size() == 1 ? new ObjectName(null, parts.get(0)) : new ObjectName(parts.get(0), parts.get(1));
    }

    static String database(DatabaseNameContext context) {
        return withoutCatalog(names(context.identifier()), 1).get(0);
    }

    /** A name with more than its usual parts starts with a catalog, of which there is one. */
    static List<String> withoutCatalog(List<String> parts, int usual) {
        if (parts.size() <= usual) {
            return parts;
        }
        if (!parts.get(0).equals(CATALOG)) {
            throw ErrorCode.INVALID.error("Unknown catalog '%s'. The only catalog is '%s'.", parts.get(0), CATALOG);
        }
        return parts.subList(1, parts.size());
    }

    static String comment(@Nullable CommentContext comment) {
        return comment == null ? "" : Literals.string(comment.STRING());
    }

    static Map<String, String> properties(@Nullable PropertiesContext clause) {
        return propertyList(clause == null ? null : clause.propertyList());
    }

    static Map<String, String> propertyList(@Nullable PropertyListContext list) {
        return list == null ? Map.of() : pairs(list.property());
    }

    static Map<String, String> pairs(List<PropertyContext> properties) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (PropertyContext property : properties) {
            String key = name(property.key);
            String value =
                    property.constant() == null ? name(property.identifier()) : Literals.text(property.constant());
            if (value == null) {
                throw SyntaxErrors.at(property.getStop(), "expected a string; a property cannot be NULL");
            }
            String earlier = pairs.put(key, value);
            if (earlier != null && !earlier.equals(value)) {
                throw ErrorCode.INVALID.error("Property '%s' is given twice with different values. Keep one.", key);
            }
        }
        return Collections.unmodifiableMap(pairs);
    }
}
