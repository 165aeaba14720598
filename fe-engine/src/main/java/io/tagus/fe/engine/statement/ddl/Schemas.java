package io.tagus.fe.engine.statement.ddl;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.TypeKind;
import io.tagus.common.type.Values;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Schema;
import io.tagus.fe.catalog.property.Names;
import io.tagus.fe.catalog.property.PropertyValues;
import io.tagus.fe.catalog.property.TableProperties;
import io.tagus.fe.parser.statement.ColumnDefinition;
import io.tagus.fe.parser.statement.TableStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Turns the columns and keys of CREATE TABLE into a schema. */
final class Schemas {
    static final int MOST_COLUMNS = 4096;
    private static final int MOST_INFERRED_KEYS = 3;
    private static final List<String> RESERVED_PREFIXES = List.of("__DORIS_", "__TAGUS_");

    private Schemas() {}

    static Schema of(TableStatement.CreateTable statement) {
        List<ColumnDefinition> definitions = statement.columns();
        if (definitions.size() > MOST_COLUMNS) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "Table '%s' has %s columns; the most is %s", statement.name(), definitions.size(), MOST_COLUMNS);
        }
        checkDistinct(definitions.stream().map(ColumnDefinition::name).toList(), "the column list");
        List<Column> columns = new ArrayList<>();
        for (ColumnDefinition definition : definitions) {
            columns.add(column(columns.size() + 1, definition));
        }
        TableStatement.Keys keys = statement.keys();
        List<String> marked = definitions.stream()
                .filter(ColumnDefinition::key)
                .map(ColumnDefinition::name)
                .toList();
        List<String> named = keys == null ? marked : keys.columns();
        int keyCount = named.isEmpty() ? inferKeys(columns, statement.properties()) : checkKeys(named, columns);
        for (ColumnDefinition definition : definitions.subList(keyCount, definitions.size())) {
            if (definition.key()) {
                throw ErrorCode.INVALID.error(
                        "Column '%s' is marked KEY, but the KEY clause does not list it", definition.name());
            }
        }
        Schema.KeyModel model = keys != null && keys.unique() ? Schema.KeyModel.UNIQUE : Schema.KeyModel.DUPLICATE;
        return new Schema(model, List.copyOf(columns), keyCount, columns.size(), 1);
    }

    static void checkDistinct(List<String> names, String place) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : names) {
            if (!seen.add(name)) {
                throw ErrorCode.DUPLICATE_COLUMN.error("Duplicate column name '%s' in %s", name, place);
            }
        }
    }

    static String checkName(String name) {
        Names.check("column", name);
        for (String prefix : RESERVED_PREFIXES) {
            if (name.toUpperCase(Locale.ROOT).startsWith(prefix)) {
                throw ErrorCode.INVALID.error(
                        "Incorrect column name '%s': names that start with %s are for hidden columns", name, prefix);
            }
        }
        return name;
    }

    static Column column(int fieldId, ColumnDefinition definition) {
        String name = checkName(definition.name());
        ColumnDefinition.Default given = definition.defaultValue();
        String text = null;
        boolean now = false;
        if (given instanceof ColumnDefinition.Default.Constant constant) {
            text = constant.text();
            checkConstant(definition, text);
        } else if (given != null) {
            checkNow(definition, given);
            now = true;
        }
        return new Column(
                fieldId, name, definition.type(), definition.nullable(), text, now, false, definition.comment());
    }

    private static void checkConstant(ColumnDefinition column, @Nullable String text) {
        if (text == null) {
            if (!column.nullable()) {
                throw invalidDefault(column, "a NOT NULL column cannot default to NULL");
            }
            return;
        }
        try {
            Values.convert(text, column.type());
        } catch (TagusException e) {
            throw invalidDefault(column, e.getMessage());
        }
    }

    private static void checkNow(ColumnDefinition column, ColumnDefinition.Default given) {
        ColumnType type = column.type();
        if (given instanceof ColumnDefinition.Default.CurrentTimestamp timestamp) {
            if (type.kind() != TypeKind.DATETIME) {
                throw invalidDefault(column, "CURRENT_TIMESTAMP needs a DATETIME column");
            }
            if (timestamp.scale() > type.scale()) {
                throw invalidDefault(
                        column, "CURRENT_TIMESTAMP(" + timestamp.scale() + ") is more precise than " + type);
            }
        } else if (type.kind() != TypeKind.DATE) {
            throw invalidDefault(column, "CURRENT_DATE needs a DATE column");
        }
    }

    private static TagusException invalidDefault(ColumnDefinition column, String reason) {
        return ErrorCode.INVALID.error("Invalid default value for '%s': %s", column.name(), reason);
    }

    private static int checkKeys(List<String> keys, List<Column> columns) {
        checkDistinct(keys, "the key");
        for (String key : keys) {
            if (columns.stream().noneMatch(column -> column.name().equalsIgnoreCase(key))) {
                throw ErrorCode.UNKNOWN_COLUMN.error("Key column[%s] doesn't exist in the table", key);
            }
        }
        for (int i = 0; i < keys.size(); i++) {
            Column column = columns.get(i);
            if (!column.name().equalsIgnoreCase(keys.get(i))) {
                throw ErrorCode.INVALID.error(
                        "Key columns should be a ordered prefix of the schema: key %s is '%s', but column %s is '%s'. "
                                + "Put the key columns first, in the key's order.",
                        i + 1, keys.get(i), i + 1, column.name());
            }
            if (!canBeKey(column)) {
                throw ErrorCode.INVALID.error(
                        "Type %s should not be used in key column[%s]. Use DECIMAL or VARCHAR instead.",
                        column.type(), column.name());
            }
        }
        return keys.size();
    }

    private static int inferKeys(List<Column> columns, Map<String, String> properties) {
        String keyless = properties.getOrDefault(TableProperties.WITHOUT_KEYS, "false");
        if (PropertyValues.flag(TableProperties.WITHOUT_KEYS, keyless)) {
            return 0;
        }
        int count = 0;
        while (count < Math.min(MOST_INFERRED_KEYS, columns.size()) && canBeKey(columns.get(count))) {
            if (columns.get(count++).type().kind() == TypeKind.VARCHAR) {
                break;
            }
        }
        if (count == 0) {
            throw ErrorCode.INVALID.error(
                    "The first column could not be float, double, string: '%s' would be the sort key. "
                            + "Put another column first, or use DECIMAL or VARCHAR.",
                    columns.get(0).name());
        }
        return count;
    }

    static boolean canBeKey(Column column) {
        return !column.type().kind().isFloatingPoint() && column.type().kind() != TypeKind.STRING;
    }
}
