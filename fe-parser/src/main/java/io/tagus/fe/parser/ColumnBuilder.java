package io.tagus.fe.parser;

import io.tagus.common.type.Aggregation;
import io.tagus.fe.parser.grammar.TagusSqlParser.ColumnDefaultContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ColumnDefinitionContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ColumnOptionContext;
import io.tagus.fe.parser.statement.ColumnDefinition;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import org.antlr.v4.runtime.Token;

/** Builds the definition of one column. */
final class ColumnBuilder {
    private static final Set<String> OTHER_WORDS = Set.of("HLL_UNION", "QUANTILE_UNION", "GENERIC", "ZEROFILL");

    private ColumnBuilder() {}

    /** For ALTER TABLE, where a column cannot bring a key or a collation. */
    static ColumnDefinition alone(ColumnDefinitionContext column) {
        for (ColumnOptionContext option : column.columnOption()) {
            if (option.PRIMARY() != null
                    || option.UNIQUE() != null
                    || CharacterSets.comparesOtherwise(option.collation())) {
                throw Unsupported.error(Syntax.source(option) + " in ALTER TABLE");
            }
        }
        return build(column, false, 1);
    }

    /**
     * @param primary whether it is in the PRIMARY KEY
     * @param start the table's, for an AUTO_INCREMENT that has none of its own
     */
    static ColumnDefinition build(ColumnDefinitionContext column, boolean primary, long start) {
        boolean nullable = true;
        ColumnDefinition.Default defaultValue = null;
        ColumnDefinition.Default onUpdate = null;
        Long countsFrom = null;
        String generatedAs = null;
        String comment = "";
        for (ColumnOptionContext option : column.columnOption()) {
            if (option.NULL() != null) {
                nullable = option.NOT() == null;
            } else if (option.DEFAULT() != null) {
                defaultValue = value(option.columnDefault());
            } else if (option.UPDATE() != null) {
                onUpdate = value(option.columnDefault());
            } else if (option.AUTO_INCREMENT() != null) {
                countsFrom = option.INTEGER() == null ? start : Literals.count(option.INTEGER());
            } else if (option.expression() != null) {
                generatedAs = Syntax.source(option.expression());
            } else if (option.comment() != null) {
                comment = Syntax.comment(option.comment());
            }
            CharacterSets.checkStored(option.characterSet());
        }
        // No counter gets past the largest BIGINT, so such a column need not be wider.
        boolean widens = column.UNSIGNED() != null
                && (countsFrom == null || !Syntax.upperName(column.dataType()).equals("BIGINT"));
        return new ColumnDefinition(
                Syntax.name(column),
                DataTypes.ofColumn(column.dataType(), widens),
                column.KEY() != null,
                nullable && !primary && countsFrom == null,
                defaultValue,
                comment,
                column.aggregation == null ? null : aggregation(column.aggregation),
                countsFrom,
                onUpdate,
                generatedAs);
    }

    private static Aggregation aggregation(Token token) {
        String word = token.getText().toUpperCase(Locale.ROOT);
        return Arrays.stream(Aggregation.values())
                .filter(aggregation -> aggregation.name().equals(word))
                .findFirst()
                .orElseThrow(() -> OTHER_WORDS.contains(word)
                        ? Unsupported.error(word)
                        : SyntaxErrors.at(token, "expected NULL, NOT NULL, DEFAULT or COMMENT after the type"));
    }

    private static ColumnDefinition.Default value(ColumnDefaultContext value) {
        if (value.constant() != null) {
            return new ColumnDefinition.Default.Constant(Literals.text(value.constant()));
        }
        return switch (Syntax.upperName(value)) {
            case "CURRENT_DATE", "CURDATE" -> new ColumnDefinition.Default.CurrentDate();
            case "CURRENT_TIMESTAMP", "NOW" ->
                new ColumnDefinition.Default.CurrentTimestamp(
                        value.INTEGER() == null ? 0 : Literals.smallCount(value.INTEGER()));
            case "BITMAP_EMPTY" -> new ColumnDefinition.Default.Constant("");
            case "PI" -> new ColumnDefinition.Default.Constant(Double.toString(Math.PI));
            case "E" -> new ColumnDefinition.Default.Constant(Double.toString(Math.E));
            default -> throw Unsupported.error("DEFAULT " + Syntax.source(value));
        };
    }
}
