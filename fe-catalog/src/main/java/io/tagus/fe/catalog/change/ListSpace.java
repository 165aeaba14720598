package io.tagus.fe.catalog.change;

import io.tagus.common.ErrorCode;
import io.tagus.common.type.ValueText;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Partition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tuples that a table's partitions list, and the partition that takes the rest. */
final class ListSpace implements PartitionSpace {
    private final List<Column> columns;
    private final Map<List<@Nullable String>, String> owners = new HashMap<>();
    private @Nullable String rest;

    ListSpace(List<Column> columns, List<Partition> partitions) {
        this.columns = columns;
        for (Partition partition : partitions) {
            if (partition.bounds() instanceof Bounds.Listed listed) {
                listed.tuples().forEach(tuple -> owners.put(tuple, partition.name()));
            } else {
                rest = partition.name();
            }
        }
    }

    @Override
    public Bounds claim(String name, PartitionDefinition.Extent extent) {
        if (!(extent instanceof PartitionDefinition.Fixed fixed) || fixed.bounds() instanceof Bounds.Range) {
            throw ErrorCode.INVALID.error(
                    "Partition '%s' needs VALUES IN (...), because the table is partitioned by LIST", name);
        }
        if (fixed.bounds() instanceof Bounds.Listed listed) {
            return new Bounds.Listed(
                    listed.tuples().stream().map(tuple -> claim(name, tuple)).toList());
        }
        if (rest != null) {
            throw ErrorCode.INVALID.error(
                    "Partition '%s' needs VALUES IN (...): the default partition '%s' already takes all other values",
                    name, rest);
        }
        rest = name;
        return fixed.bounds();
    }

    private List<@Nullable String> claim(String name, List<@Nullable String> given) {
        if (given.size() != columns.size()) {
            throw ErrorCode.INVALID.error(
                    "Partition '%s' lists %s, but each entry needs one value for each of the %s partition columns",
                    name, PartitionValues.print(given), columns.size());
        }
        List<@Nullable String> tuple = new ArrayList<>();
        for (int i = 0; i < given.size(); i++) {
            String text = given.get(i);
            Column column = columns.get(i);
            if (text == null && !column.nullable()) {
                throw ErrorCode.INVALID.error(
                        "Partition '%s' lists NULL, but column '%s' is NOT NULL", name, column.name());
            }
            tuple.add(text == null ? null : ValueText.of(PartitionValues.read(name, text, column), column.type()));
        }
        String owner = owners.putIfAbsent(tuple, name);
        if (owner != null) {
            throw ErrorCode.INVALID.error(
                    "Duplicate value %s of partition '%s' is in conflict with partition '%s', which already lists it",
                    PartitionValues.print(tuple), name, owner);
        }
        return Collections.unmodifiableList(tuple);
    }
}
