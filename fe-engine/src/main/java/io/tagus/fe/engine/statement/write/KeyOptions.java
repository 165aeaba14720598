package io.tagus.fe.engine.statement.write;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.engine.write.WriteTarget;
import io.tagus.fe.parser.node.Nodes;
import io.tagus.fe.parser.statement.WriteStatement.Assignment;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.sql.SqlNode;

/** The headers of a Stream Load that say what its rows do to a table with a unique key. */
record KeyOptions(Map<String, String> options) {
    private static final String SEQUENCE = "function_column.sequence_col";
    private static final String NEW_KEYS = "partial_update_new_key_behavior";
    static final List<String> HEADERS = List.of(
            "merge_type", "delete", SEQUENCE, "hidden_columns", "partial_columns", "unique_key_update_mode", NEW_KEYS);

    WriteTarget.Mode mode(Table table) {
        String updateMode = choice("unique_key_update_mode", "upsert", "update_fixed_columns");
        boolean partial = choice("partial_columns", "false", "true").equals("true") || !updateMode.equals("upsert");
        if (!partial && options.containsKey(NEW_KEYS)) {
            throw ErrorCode.INVALID.error("The header %s is only for a load with partial_columns: true", NEW_KEYS);
        }
        if (!partial) {
            return WriteTarget.Mode.INSERT;
        }
        if (options.getOrDefault("columns", "").isBlank()) {
            throw ErrorCode.INVALID.error(
                    "A partial update needs the header columns, to name the key and the columns that change");
        }
        requireUniqueKey(table, "A partial update");
        boolean strict = options.containsKey(NEW_KEYS)
                ? choice(NEW_KEYS, "append", "error").equals("error")
                : Boolean.parseBoolean(options.get("strict_mode"));
        return strict ? WriteTarget.Mode.PARTIAL_STRICT : WriteTarget.Mode.PARTIAL;
    }

    /**
     * The values that the headers give to hidden columns.
     *
     * @param condition reads the header {@code delete}, as a condition on the file's fields
     */
    List<Assignment> assignments(Table table, Function<String, SqlNode> condition) {
        List<Assignment> assignments = new ArrayList<>();
        String type = choice("merge_type", "append", "delete", "merge");
        if (options.containsKey("delete") != type.equals("merge")) {
            throw ErrorCode.INVALID.error(
                    "The header delete and the merge_type MERGE go together. Give both or neither.");
        }
        if (!type.equals("append")) {
            requireUniqueKey(table, "The merge_type " + type.toUpperCase(Locale.ROOT));
            assignments.add(new Assignment(
                    WriteTarget.DELETE_SIGN.name(),
                    type.equals("delete") ? Nodes.literal(1L) : condition.apply(options.getOrDefault("delete", ""))));
        }
        String field = options.get(SEQUENCE);
        if (field != null) {
            Column sequence = table.schema()
                    .sequence()
                    .orElseThrow(() -> ErrorCode.INVALID.error(
                            "Table '%s' has no sequence column. Leave out the header %s.", table.name(), SEQUENCE));
            if (sequence.hidden()) {
                assignments.add(new Assignment(sequence.name(), Nodes.column(field)));
            } else if (!sequence.name().equalsIgnoreCase(field)) {
                throw ErrorCode.INVALID.error(
                        "The sequence column of table '%s' is '%s', not '%s'. Leave out the header %s.",
                        table.name(), sequence.name(), field, SEQUENCE);
            }
        }
        return assignments;
    }

    private static void requireUniqueKey(Table table, String feature) {
        if (!table.schema().isUnique()) {
            throw ErrorCode.INVALID.error(
                    "%s needs a UNIQUE KEY, and the key of table '%s' is %s",
                    feature, table.name(), table.schema().model());
        }
    }

    /** @param values the default first */
    private String choice(String header, String... values) {
        String value = options.getOrDefault(header, values[0]).toLowerCase(Locale.ROOT);
        if (!List.of(values).contains(value)) {
            throw ErrorCode.UNSUPPORTED.error(
                    "The header %s: %s is not supported. It takes %s.", header, value, String.join(", ", values));
        }
        return value;
    }
}
