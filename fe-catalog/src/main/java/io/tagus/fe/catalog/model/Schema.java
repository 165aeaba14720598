package io.tagus.fe.catalog.model;

import java.util.List;
import java.util.Optional;

/**
 * The columns of a table.
 *
 * @param columns the {@code keyCount} key columns first
 * @param lastFieldId the highest field id ever given out
 * @param version grows with each change; a write that was staged under another cannot commit
 */
public record Schema(KeyModel model, List<Column> columns, int keyCount, int lastFieldId, int version) {
    /** What happens to rows with equal keys. */
    public enum KeyModel {
        DUPLICATE,
        UNIQUE
    }

    public boolean isUnique() {
        return model == KeyModel.UNIQUE;
    }

    public List<Column> keys() {
        return columns.subList(0, keyCount);
    }

    public List<Column> visibleColumns() {
        return columns.stream().filter(column -> !column.hidden()).toList();
    }

    public Optional<Column> column(String name) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst();
    }

    public List<Column> columnsOf(List<Integer> fieldIds) {
        return fieldIds.stream()
                .map(id -> columns.stream()
                        .filter(column -> column.fieldId() == id)
                        .findFirst()
                        .orElseThrow())
                .toList();
    }
}
