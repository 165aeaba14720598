package io.tagus.fe.engine.statement.show;

import io.tagus.common.type.Values;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.change.Colocation;
import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Database;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Schema;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.View;
import io.tagus.fe.catalog.property.AllocationProperty;
import io.tagus.fe.catalog.property.ChangelogProperties;
import io.tagus.fe.catalog.property.SequenceColumn;
import io.tagus.fe.engine.system.Described;
import io.tagus.fe.engine.system.SqlText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the CREATE statement that makes an object again. */
final class Definitions {
    private Definitions() {}

    static String database(Database database) {
        Map<String, String> properties = new LinkedHashMap<>();
        Allocation allocation = database.allocation();
        if (allocation != null) {
            properties.put(AllocationProperty.ALLOCATION, allocation.toString());
        }
        properties.putAll(new TreeMap<>(database.properties()));
        return "CREATE DATABASE " + SqlText.name(database.name()) + properties(properties);
    }

    static String view(View view, String query) {
        String columns = view.columns().stream()
                .map(column -> SqlText.name(column.name()) + comment(" ", column.comment()))
                .collect(Collectors.joining(", "));
        return "CREATE VIEW " + SqlText.name(view.name()) + " (" + columns + ")" + comment(" ", view.comment()) + " AS "
                + query;
    }

    static String table(CatalogState state, Table table) {
        Schema schema = table.schema();
        StringBuilder sql = new StringBuilder(head(table)).append(" ENGINE=").append(Described.ENGINE);
        if (schema.keyCount() > 0 && schema.primaryKey().isEmpty()) {
            sql.append('\n')
                    .append(schema.model())
                    .append(" KEY(")
                    .append(SqlText.names(schema.keys()))
                    .append(')');
        }
        List<Column> hashed = schema.columnsOf(table.distribution().hashFieldIds());
        return sql.append(comment("\n", table.comment()))
                .append(partitioning(state, table))
                .append("\nDISTRIBUTED BY ")
                .append(hashed.isEmpty() ? "RANDOM" : "HASH(" + SqlText.names(hashed) + ")")
                .append(" BUCKETS ")
                .append(table.distribution().buckets())
                .append(properties(tableProperties(state, table)))
                .toString();
    }

    private static String head(Table table) {
        Schema schema = table.schema();
        List<String> lines = new ArrayList<>();
        schema.visibleColumns()
                .forEach(column -> lines.add(column(column, schema.isCounted(column) ? schema.counter() : null)));
        if (!schema.primaryKey().isEmpty()) {
            lines.add("PRIMARY KEY (" + SqlText.names(schema.keys()) + ")");
        }
        return enclose(table.name(), lines);
    }

    static String head(String name, List<Column> columns) {
        return enclose(
                name, columns.stream().map(column -> column(column, null)).toList());
    }

    /** One column a line, indented by two blanks: the layout that tools such as SQLAlchemy parse. */
    private static String enclose(String name, List<String> lines) {
        return "CREATE TABLE " + SqlText.name(name) + " (\n  " + String.join(",\n  ", lines) + "\n)";
    }

    private static String column(Column column, Schema.@Nullable Counter counter) {
        Column.Generation generation = column.generation();
        String text = SqlText.name(column.name()) + " " + SqlText.type(column.type())
                + (column.aggregation() == null ? "" : " " + column.aggregation())
                + (generation == null ? "" : " GENERATED ALWAYS AS (" + generation.sql() + ") STORED")
                + (column.nullable() ? " NULL" : " NOT NULL");
        if (counter != null) {
            text += counter.start() == 1 ? " AUTO_INCREMENT" : " AUTO_INCREMENT(" + counter.start() + ")";
        }
        String value = SqlText.defaultOf(column);
        if (value != null) {
            text += " DEFAULT " + (column.defaultsToNow() ? value : SqlText.string(value));
        }
        if (column.nowOnUpdate()) {
            text += " ON UPDATE " + SqlText.now(column.type());
        }
        return text + comment(" ", column.comment());
    }

    private static String partitioning(CatalogState state, Table table) {
        Table.Partitioning partitioning = table.partitioning();
        if (partitioning.kind() == Table.Partitioning.Kind.NONE) {
            return "";
        }
        List<Column> columns = table.schema().columnsOf(partitioning.fieldIds());
        String partitions = state.partitions(table).stream()
                .sorted((a, b) -> compareStarts(a.bounds(), b.bounds(), columns))
                .map(partition -> "\n  " + partition(partition, table))
                .collect(Collectors.joining(","));
        String unit = partitioning.unit();
        String by = unit == null
                ? SqlText.names(columns)
                : "date_trunc(" + SqlText.names(columns) + ", " + SqlText.string(unit) + ")";
        return (partitioning.automatic() ? "\nAUTO " : "\n") + "PARTITION BY " + partitioning.kind() + "(" + by + ") ("
                + partitions + ")";
    }

    /** Ranges are listed in order, since LESS THAN starts where the one before it ends. */
    private static int compareStarts(Bounds a, Bounds b, List<Column> columns) {
        if (a instanceof Bounds.Range first && b instanceof Bounds.Range second) {
            return Arrays.compare(
                    Bounds.typed(first.lower(), columns).toArray(),
                    Bounds.typed(second.lower(), columns).toArray(),
                    Values::compare);
        }
        return 0;
    }

    private static String partition(Partition partition, Table table) {
        String bounds = SqlText.bounds(partition.bounds());
        String text = "PARTITION " + SqlText.name(partition.name()) + (bounds.isEmpty() ? "" : " VALUES " + bounds);
        return partition.allocation().equals(table.defaultAllocation())
                ? text
                : text + " ("
                        + property(
                                AllocationProperty.ALLOCATION,
                                partition.allocation().toString()) + ")";
    }

    private static Map<String, String> tableProperties(CatalogState state, Table table) {
        // The one partition of an unpartitioned table can differ from the default, and is where the data is.
        Allocation allocation = table.partitioning().kind() == Table.Partitioning.Kind.NONE
                ? state.partitions(table).get(0).allocation()
                : table.defaultAllocation();
        Map<String, String> properties = new LinkedHashMap<>();
        properties.put(AllocationProperty.ALLOCATION, allocation.toString());
        state.mountOf(table).ifPresent(mount -> {
            properties.put("storage_type", "remote_snapshot");
            properties.put("repository", state.repositoryOf(mount).name());
            properties.put("snapshot", mount.snapshot());
            properties.put("backup_timestamp", mount.timestamp());
            properties.put("source_table", mount.sourceTable());
        });
        state.colocationGroupOf(table).ifPresent(group -> properties.put(Colocation.PROPERTY, group.name()));
        if (table.changelog() != null || state.databaseOf(table).properties().containsKey(ChangelogProperties.ENABLE)) {
            properties.putAll(ChangelogProperties.describe(table.changelog()));
        }
        properties.putAll(SequenceColumn.describe(table.schema()));
        properties.putAll(new TreeMap<>(table.properties()));
        return properties;
    }

    private static String properties(Map<String, String> properties) {
        if (properties.isEmpty()) {
            return "";
        }
        return properties.entrySet().stream()
                .map(entry -> "  " + property(entry.getKey(), entry.getValue()))
                .collect(Collectors.joining(",\n", "\nPROPERTIES (\n", "\n)"));
    }

    private static String property(String key, String value) {
        return SqlText.quoted(key) + " = " + SqlText.quoted(value);
    }

    private static String comment(String before, String comment) {
        return comment.isEmpty() ? "" : before + "COMMENT " + SqlText.string(comment);
    }
}
