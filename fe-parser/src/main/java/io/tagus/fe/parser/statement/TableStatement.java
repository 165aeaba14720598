package io.tagus.fe.parser.statement;

import io.tagus.fe.parser.node.ObjectName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** CREATE, ALTER, TRUNCATE and DROP TABLE. */
public sealed interface TableStatement extends Statement {
    record CreateTable(
            ObjectName name,
            boolean ifNotExists,
            List<ColumnDefinition> columns,
            @Nullable Keys keys,
            String comment,
            @Nullable PartitionClause partitioning,
            @Nullable DistributionClause distribution,
            Map<String, String> properties)
            implements TableStatement {}

    record CreateTableLike(ObjectName name, boolean ifNotExists, ObjectName source) implements TableStatement {}

    record AlterColocateGroup(ObjectName name, Map<String, String> properties) implements TableStatement {}

    /** Its comma-separated actions, in order. */
    record AlterTable(ObjectName name, List<AlterAction> actions) implements TableStatement {}

    /** @param partitions empty for the whole table */
    record TruncateTable(ObjectName name, List<String> partitions) implements TableStatement {}

    record DropTable(ObjectName name, boolean ifExists) implements TableStatement {}

    /** {@code UNIQUE KEY (...)} or {@code DUPLICATE KEY (...)}. */
    record Keys(boolean unique, List<String> columns) {}
}
