package io.tagus.fe.parser;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.parser.grammar.TagusSqlParser.CollationContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ColumnDefinitionContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ColumnElementContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ColumnOptionContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ForeignKeyContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.IndexColumnContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.PrimaryKeyContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.TableClausesContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.TableElementContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.TableOptionContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.UniqueIndexContext;
import io.tagus.fe.parser.node.ObjectName;
import io.tagus.fe.parser.statement.TableStatement;
import io.tagus.fe.parser.statement.TableStatement.Keys;
import io.tagus.fe.parser.statement.TableStatement.Unkept;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds one CREATE TABLE, in Doris's form or in MySQL's. */
final class CreateTableBuilder {
    private static final Set<String> MYSQL_ENGINES = Set.of("INNODB", "MYISAM", "ARIA", "MEMORY");

    /** Options of MySQL's engines that change no answer. */
    private static final Set<String> HINTS = Set.of(
            "AVG_ROW_LENGTH",
            "CHECKSUM",
            "DELAY_KEY_WRITE",
            "KEY_BLOCK_SIZE",
            "MAX_ROWS",
            "MIN_ROWS",
            "PACK_KEYS",
            "PAGE_CHECKSUM",
            "ROW_FORMAT",
            "STATS_AUTO_RECALC",
            "STATS_PERSISTENT",
            "STATS_SAMPLE_PAGES",
            "TRANSACTIONAL");

    private final TableClausesContext clauses;
    private final Map<String, String> properties;
    private final Set<Unkept> unkept = EnumSet.noneOf(Unkept.class);
    private final List<ColumnDefinitionContext> columns = new ArrayList<>();
    private @Nullable Keys keys;
    private String comment;
    private long start = 1;

    CreateTableBuilder(TableClausesContext clauses) {
        this.clauses = clauses;
        this.properties = Syntax.properties(clauses.properties());
        this.comment = Syntax.comment(clauses.comment());
        this.keys = clauses.model == null
                ? null
                : new Keys(
                        Keys.Model.valueOf(clauses.model.getText().toUpperCase(Locale.ROOT)),
                        Syntax.names(clauses.keys));
    }

    TableStatement.CreateTable build(
            ObjectName name, boolean ifNotExists, boolean temporary, List<TableElementContext> elements) {
        if (temporary) {
            throw refusal("CREATE TEMPORARY TABLE", "Cannot create temporary table with changelog enable");
        }
        if (clauses.CLUSTER() != null) {
            throw refusal("CLUSTER BY", "Unique tables with cluster keys do not support changelog");
        }
        clauses.tableOption().forEach(this::read);
        elements.forEach(this::read);
        return new TableStatement.CreateTable(
                name,
                ifNotExists,
                columns.stream()
                        .map(column -> ColumnBuilder.build(column, isPrimary(Syntax.name(column)), start))
                        .toList(),
                keys,
                comment,
                clauses.partitioning() == null ? null : Layouts.partitioning(clauses.partitioning()),
                Layouts.distribution(clauses.distribution()),
                properties,
                unkept);
    }

    private void read(TableOptionContext option) {
        CharacterSets.checkStored(option.characterSet());
        read(option.collation());
        if (option.comment() != null) {
            comment = Syntax.comment(option.comment());
        } else if (option.first != null) {
            start = Literals.count(option.first);
        } else if (option.hint != null && !HINTS.contains(option.hint.getText().toUpperCase(Locale.ROOT))) {
            throw Unsupported.error("The table option " + option.hint.getText());
        } else if (option.engine != null && MYSQL_ENGINES.contains(Syntax.upperName(option.engine))) {
            unkept.add(Unkept.MYSQL_ENGINE);
        } else if (option.engine != null && !Syntax.upperName(option.engine).equals("OLAP")) {
            throw ErrorCode.UNSUPPORTED.error("ENGINE = %s is not supported. Use OLAP.", Syntax.name(option.engine));
        }
    }

    private void read(@Nullable CollationContext collation) {
        if (CharacterSets.comparesOtherwise(collation)) {
            unkept.add(Unkept.COLLATION);
        }
    }

    private void read(TableElementContext element) {
        if (element instanceof ColumnElementContext column) {
            read(column.columnDefinition());
        } else if (element instanceof PrimaryKeyContext primary) {
            List<IndexColumnContext> parts = primary.indexColumns().indexColumn();
            if (parts.stream().anyMatch(part -> part.length != null)) {
                throw Unsupported.error("A PRIMARY KEY on the first characters of a column");
            }
            setPrimaryKey(
                    parts.stream().map(part -> Syntax.name(part.identifier())).toList());
        } else if (element instanceof ForeignKeyContext) {
            unkept.add(Unkept.FOREIGN_KEY);
        } else {
            unkept.add(element instanceof UniqueIndexContext ? Unkept.UNIQUE_INDEX : Unkept.INDEX);
        }
    }

    private void read(ColumnDefinitionContext column) {
        columns.add(column);
        for (ColumnOptionContext option : column.columnOption()) {
            read(option.collation());
            if (option.PRIMARY() != null) {
                setPrimaryKey(List.of(Syntax.name(column)));
            } else if (option.UNIQUE() != null) {
                unkept.add(Unkept.UNIQUE_INDEX);
            }
        }
    }

    private void setPrimaryKey(List<String> names) {
        if (keys != null) {
            throw ErrorCode.INVALID.error(
                    "A table has one key, and this one has a PRIMARY KEY and a %s KEY. Leave one out.", keys.model());
        }
        keys = new Keys(Keys.Model.PRIMARY, names);
    }

    private boolean isPrimary(String column) {
        return keys != null
                && keys.model() == Keys.Model.PRIMARY
                && keys.columns().stream().anyMatch(column::equalsIgnoreCase);
    }

    /** Some kinds of table could not have a changelog in any case, and the dialect has its own words for that. */
    private TagusException refusal(String feature, String withChangelog) {
        return Boolean.parseBoolean(properties.get("changelog.enable"))
                ? ErrorCode.UNSUPPORTED.error("%s, and %s is not supported", withChangelog, feature)
                : Unsupported.error(feature);
    }
}
