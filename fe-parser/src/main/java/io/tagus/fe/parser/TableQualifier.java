package io.tagus.fe.parser;

import io.tagus.fe.parser.grammar.TagusSqlParser;
import io.tagus.fe.parser.grammar.TagusSqlParser.CommonTableContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.NamedTableContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.QueryContext;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.Trees;

/** Writes a database before the table names of a query that have none, and changes nothing else in its text. */
final class TableQualifier {
    private TableQualifier() {}

    static String qualify(String query, String database) {
        ParseTree tree = Parsing.tree(query, StatementLimits.LOOSEST, TagusSqlParser::singleStatement);
        StringBuilder text = new StringBuilder();
        int copied = 0;
        int copiedCodePoints = 0;
        for (ParseTree node : Trees.findAllRuleNodes(tree, TagusSqlParser.RULE_relationTerm)) {
            if (node instanceof NamedTableContext table && needsDatabase(table)) {
                int start = query.offsetByCodePoints(copied, table.getStart().getStartIndex() - copiedCodePoints);
                text.append(query, copied, start)
                        .append('`')
                        .append(database.replace("`", "``"))
                        .append("`.");
                copied = start;
                copiedCodePoints = table.getStart().getStartIndex();
            }
        }
        return text.append(query, copied, query.length()).toString();
    }

    private static boolean needsDatabase(NamedTableContext table) {
        if (table.objectName().identifier().size() > 1 || table.getText().equalsIgnoreCase("dual")) {
            return false;
        }
        // Only a bare name can stand for a common table expression.
        if (table.partitionNames() != null || table.USER_VARIABLE() != null || table.asOf() != null) {
            return true;
        }
        String name = Syntax.name(table);
        for (ParserRuleContext inner = table; inner.getParent() != null; inner = inner.getParent()) {
            if (inner.getParent() instanceof QueryContext query) {
                // Inside a common table expression, only those before it are in scope.
                List<CommonTableContext> all = query.commonTable();
                List<CommonTableContext> inScope =
                        inner instanceof CommonTableContext own ? all.subList(0, all.indexOf(own)) : all;
                if (inScope.stream().map(Syntax::name).anyMatch(name::equals)) {
                    return false;
                }
            }
        }
        return true;
    }
}
