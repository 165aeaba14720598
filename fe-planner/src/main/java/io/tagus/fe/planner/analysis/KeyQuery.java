package io.tagus.fe.planner.analysis;

import io.tagus.fe.parser.node.Nodes;
import io.tagus.fe.parser.node.TableReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT of bare columns from one table, whose WHERE clause only equates columns with literals. If those are the table's
 * unique key, it needs no algebra. This knows only the text; anything that it is unsure of is left to the analyzer.
 *
 * @param equalities the literals, by column name in lower case
 */
public record KeyQuery(TableReference table, List<Item> items, Map<String, Object> equalities) {
    /** @param column null for {@code *} */
    public record Item(@Nullable String column, String label) {}

    public static Optional<KeyQuery> of(SqlNode query) {
        if (!(query instanceof SqlSelect select) || !isPlain(select)) {
            return Optional.empty();
        }
        SqlNode from = select.getFrom();
        SqlNode where = select.getWhere();
        if (from == null
                || where == null
                || !(SelectList.unaliased(from) instanceof TableReference table)
                || !isPlain(table)) {
            return Optional.empty();
        }
        String qualifier = SelectList.isAliased(from)
                ? SelectList.nameOf(from)
                : table.name().name();
        List<Item> items = new ArrayList<>();
        for (SqlNode item : select.getSelectList()) {
            if (!(SelectList.unaliased(item) instanceof SqlIdentifier column) || !isUnder(column, qualifier)) {
                return Optional.empty();
            }
            items.add(new Item(column.isStar() ? null : Util.last(column.names), SelectList.nameOf(item)));
        }
        Map<String, Object> equalities = new HashMap<>();
        return gather(where, qualifier, equalities)
                ? Optional.of(new KeyQuery(table, items, equalities))
                : Optional.empty();
    }

    private static boolean gather(SqlNode condition, String qualifier, Map<String, Object> equalities) {
        if (!(condition instanceof SqlCall call)) {
            return false;
        }
        if (call.getKind() == SqlKind.AND) {
            return call.getOperandList().stream().allMatch(part -> gather(part, qualifier, equalities));
        }
        if (call.getKind() != SqlKind.EQUALS
                || !(call.getOperandList().get(0) instanceof SqlIdentifier column && isUnder(column, qualifier))
                || !(call.getOperandList().get(1) instanceof SqlLiteral literal)) {
            return false;
        }
        Object value = Nodes.value(literal);
        return value != null && equalities.put(Util.last(column.names).toLowerCase(Locale.ROOT), value) == null;
    }

    private static boolean isUnder(SqlIdentifier column, String qualifier) {
        return column.names.size() == 1
                || (column.names.size() == 2 && column.names.get(0).equals(qualifier));
    }

    private static boolean isPlain(TableReference table) {
        return table.partitions().isEmpty() && table.isCurrentRows();
    }

    private static boolean isPlain(SqlSelect select) {
        return !select.isDistinct() && !LiteralRow.hasLaterClauses(select);
    }
}
