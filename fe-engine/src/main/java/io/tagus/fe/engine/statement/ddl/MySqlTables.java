package io.tagus.fe.engine.statement.ddl;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.property.TableProperties;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.SystemVariable;
import io.tagus.fe.engine.session.SystemVariables;
import io.tagus.fe.parser.statement.ColumnDefinition;
import io.tagus.fe.parser.statement.DistributionClause;
import io.tagus.fe.parser.statement.TableStatement;
import io.tagus.fe.parser.statement.TableStatement.CreateTable;
import io.tagus.fe.parser.statement.TableStatement.Unkept;
import java.util.Map;
import java.util.TreeMap;

/** Fills in what a CREATE TABLE that was written for MySQL leaves unsaid, and answers for what it cannot have. */
final class MySqlTables {
    private MySqlTables() {}

    static CreateTable adapt(CreateTable statement, Execution execution) {
        statement.unkept().forEach(part -> admit(part, statement, execution));
        TableStatement.Keys keys = statement.keys();
        if (keys == null) {
            return statement.unkept().contains(Unkept.MYSQL_ENGINE) ? withoutKeyIfNeeded(statement) : statement;
        }
        return keys.model() == TableStatement.Keys.Model.PRIMARY && statement.distribution() == null
                ? statement.with(
                        statement.columns(), new DistributionClause(keys.columns(), null), statement.properties())
                : statement;
    }

    /** For a table whose author chose no key, and whose first column cannot be one. */
    static CreateTable withoutKeyIfNeeded(CreateTable statement) {
        ColumnDefinition first = statement.columns().get(0);
        if (statement.keys() != null || (TableKey.canHold(first.type()) && first.onUpdate() == null)) {
            return statement;
        }
        Map<String, String> properties = new TreeMap<>(statement.properties());
        properties.putIfAbsent(TableProperties.WITHOUT_KEYS, "true");
        return statement.with(statement.columns(), statement.distribution(), properties);
    }

    private static void admit(Unkept part, CreateTable statement, Execution execution) {
        String table = "table '" + statement.name() + "'";
        switch (part) {
            case MYSQL_ENGINE -> {}
            case INDEX ->
                execution.warn("Table '%s' is created without its indexes, which change no answer"
                        .formatted(statement.name()));
            case UNIQUE_INDEX ->
                waive("A UNIQUE index beside the table's key", SystemVariables.UNIQUE_CHECKS, table, execution);
            case FOREIGN_KEY -> waive("FOREIGN KEY", SystemVariables.FOREIGN_KEY_CHECKS, table, execution);
            case COLLATION -> waiveCollation(table, execution);
        }
    }

    static void waiveCollation(String object, Execution execution) {
        waive("COLLATE with other rules than comparing bytes", SystemVariables.UNIQUE_CHECKS, object, execution);
    }

    /** A dump turns these checks off first, so it restores, with warnings. */
    private static void waive(String feature, SystemVariable check, String object, Execution execution) {
        if (execution.session().variables().flag(check)) {
            throw ErrorCode.UNSUPPORTED.error(
                    "%s is not supported. Leave it out of %s, or SET %s = 0 to have it left out.",
                    feature, object, check.name());
        }
        execution.warn("%s is not supported, so %s is created without it".formatted(feature, object));
    }
}
