package io.tagus.fe.parser;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.parser.grammar.TagusSqlParser.ColumnDefinitionContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.CreateTableContext;
import java.util.Locale;
import java.util.Set;

/**
 * Refuses the kinds of table and column that the grammar reads only to name them. Some could not have a changelog in
 * any case, and the dialect has its own words for that.
 */
final class TableFeatures {
    private static final Set<String> AGGREGATIONS = Set.of(
            "SUM", "MIN", "MAX", "REPLACE", "REPLACE_IF_NOT_NULL", "HLL_UNION", "BITMAP_UNION", "QUANTILE_UNION");

    private TableFeatures() {}

    static void check(CreateTableContext create) {
        if (create.TEMPORARY() != null) {
            throw refusal(create, "CREATE TEMPORARY TABLE", "Cannot create temporary table with changelog enable");
        }
        if (create.AGGREGATE() != null) {
            throw refusal(create, "AGGREGATE KEY", "Only duplicate and mow table model support changelog");
        }
        if (create.CLUSTER() != null) {
            throw refusal(create, "CLUSTER BY", "Unique tables with cluster keys do not support changelog");
        }
    }

    static void check(ColumnDefinitionContext column) {
        if (column.aggregation != null) {
            String word = column.aggregation.getText().toUpperCase(Locale.ROOT);
            if (AGGREGATIONS.contains(word)) {
                throw Unsupported.error("The aggregate column type " + word);
            }
            throw word.equals("ZEROFILL")
                    ? Unsupported.error(word)
                    : SyntaxErrors.at(column.aggregation, "expected NULL, NOT NULL, DEFAULT or COMMENT after the type");
        }
        if (column.columnOption().stream().anyMatch(option -> option.AUTO_INCREMENT() != null)) {
            throw Unsupported.error("AUTO_INCREMENT");
        }
    }

    private static TagusException refusal(CreateTableContext create, String feature, String withChangelog) {
        return Boolean.parseBoolean(Syntax.properties(create.properties()).get("changelog.enable"))
                ? ErrorCode.UNSUPPORTED.error("%s, and %s is not supported", withChangelog, feature)
                : Unsupported.error(feature);
    }
}
