package io.tagus.fe.engine.statement.ddl;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Schema;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.parser.statement.DistributionClause;
import io.tagus.fe.parser.statement.PartitionClause;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks the columns by which a table is split. Rows with one unique key must always meet in one tablet. */
final class Layouts {
    private static final int USUAL_BUCKETS = 10;

    private Layouts() {}

    static Table.Partitioning partitioning(@Nullable PartitionClause clause, Schema schema) {
        if (clause == null) {
            return Table.Partitioning.NONE;
        }
        List<Column> columns = resolve(clause.columns(), schema, "PARTITION BY");
        for (Column column : columns) {
            if (!Schemas.canBeKey(column)) {
                throw ErrorCode.INVALID.error(
                        "Type %s should not be used in partition column[%s]", column.type(), column.name());
            }
            if (schema.isUnique() && !schema.keys().contains(column)) {
                throw ErrorCode.INVALID.error(
                        "In a UNIQUE KEY table a partition column must be KEY column, and '%s' is not", column.name());
            }
        }
        Table.Partitioning.Kind kind =
                switch (clause.kind()) {
                    case RANGE -> Table.Partitioning.Kind.RANGE;
                    case LIST -> Table.Partitioning.Kind.LIST;
                };
        return new Table.Partitioning(kind, fieldIds(columns));
    }

    static Table.Distribution distribution(@Nullable DistributionClause clause, Schema schema) {
        List<Column> columns = resolve(clause == null ? List.of() : clause.hashColumns(), schema, "DISTRIBUTED BY");
        if (schema.isUnique() && columns.isEmpty()) {
            throw ErrorCode.INVALID.error(
                    "Should not be distributed by random when keys type is unique. Write DISTRIBUTED BY HASH(%s).",
                    schema.keys().stream().map(Column::name).collect(Collectors.joining(", ")));
        }
        for (Column column : columns) {
            if (column.type().kind().isFloatingPoint()) {
                throw ErrorCode.INVALID.error(
                        "Type %s should not be used in distribution column[%s]", column.type(), column.name());
            }
            if (schema.isUnique() && !schema.keys().contains(column)) {
                throw ErrorCode.INVALID.error(
                        "Distribution column[%s] is not key column. A UNIQUE KEY table hashes on its keys only.",
                        column.name());
            }
        }
        Integer buckets = clause == null ? null : clause.buckets();
        return new Table.Distribution(fieldIds(columns), Objects.requireNonNullElse(buckets, USUAL_BUCKETS));
    }

    /** The bucket count that ADD PARTITION gives, or null for the table's. */
    static @Nullable Integer partitionBuckets(@Nullable DistributionClause clause, Table table) {
        if (clause == null) {
            return null;
        }
        List<Integer> hashed = fieldIds(resolve(clause.hashColumns(), table.schema(), "DISTRIBUTED BY"));
        if (!hashed.equals(table.distribution().hashFieldIds())) {
            throw ErrorCode.INVALID.error(
                    "Cannot assign a different distribution to a partition of '%s': only the bucket count may differ",
                    table.name());
        }
        return clause.buckets();
    }

    private static List<Column> resolve(List<String> names, Schema schema, String clause) {
        Schemas.checkDistinct(names, clause);
        return names.stream()
                .map(name -> schema.column(name)
                        .orElseThrow(() -> ErrorCode.UNKNOWN_COLUMN.error(
                                "Unknown column '%s' in %s: it doesn't exist in the table", name, clause)))
                .toList();
    }

    private static List<Integer> fieldIds(List<Column> columns) {
        return columns.stream().map(Column::fieldId).toList();
    }
}
