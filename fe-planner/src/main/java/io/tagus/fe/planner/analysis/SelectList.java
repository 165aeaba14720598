package io.tagus.fe.planner.analysis;

import io.tagus.common.ErrorCode;
import io.tagus.fe.parser.node.Nodes;
import io.tagus.fe.planner.context.OutputColumn;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** The items of a SELECT, with its stars expanded. Later clauses find them by alias and by position. */
final class SelectList {
    private final List<SqlNode> terms = new ArrayList<>();
    private final List<Field> fields = new ArrayList<>();

    SelectList(List<SqlNode> items, Scope scope, ExpressionAnalyzer expressions) {
        for (SqlNode item : items) {
            if (item instanceof SqlIdentifier star && star.isStar()) {
                expand(star.names.subList(0, star.names.size() - 1), scope);
                continue;
            }
            SqlNode value = unaliased(item);
            SqlNode term = expressions.analyze(value);
            Field source = value instanceof SqlIdentifier column ? scope.local(column.names, "field list") : null;
            add(term, nameOf(item), source == null ? null : source.origin());
        }
    }

    static boolean isAliased(SqlNode item) {
        return item.getKind() == SqlKind.AS && ((SqlCall) item).operandCount() == 2;
    }

    static SqlNode unaliased(SqlNode item) {
        return isAliased(item) ? ((SqlCall) item).operand(0) : item;
    }

    /** An item's alias, or else the name that it has by itself. */
    static String nameOf(SqlNode item) {
        SqlNode label = isAliased(item) ? ((SqlCall) item).operand(1) : item;
        return label instanceof SqlIdentifier name ? Util.last(name.names) : label.toString();
    }

    List<SqlNode> terms() {
        return terms;
    }

    List<Field> fields() {
        return fields;
    }

    /** The item with a name; null if there is none. */
    @Nullable
    SqlNode named(List<String> name, String clause) {
        List<SqlNode> found = fields.stream()
                .filter(field -> name.size() == 1 && field.name().equalsIgnoreCase(name.get(0)))
                .map(field -> terms.get(field.index()))
                .toList();
        if (found.stream().anyMatch(term -> Terms.indexOf(found, term) > 0)) {
            throw Scope.ambiguous(name, clause);
        }
        return found.isEmpty() ? null : found.get(0);
    }

    /** The item that an integer stands for; null if the node is no integer, or a negative one. */
    @Nullable
    SqlNode numbered(SqlNode node, String clause) {
        if (!(node instanceof SqlLiteral literal && Nodes.value(literal) instanceof Long position && position >= 0)) {
            return null;
        }
        if (position < 1 || position > terms.size()) {
            throw Scope.unknown(List.of(position.toString()), clause);
        }
        return terms.get(position.intValue() - 1);
    }

    private void expand(List<String> qualifier, Scope scope) {
        List<Field> under = scope.from().fields().stream()
                .filter(field -> field.isUnder(qualifier) && field.visibility() != Field.Visibility.HIDDEN)
                .toList();
        if (under.isEmpty()) {
            throw qualifier.isEmpty()
                    ? ErrorCode.INVALID.error("No tables used: * needs a FROM clause")
                    : ErrorCode.CANNOT_DROP_TABLE.error("Unknown table '%s'", String.join(".", qualifier));
        }
        under.forEach(field -> add(Terms.column(field.index()), field.name(), field.origin()));
    }

    private void add(SqlNode term, String name, OutputColumn.@Nullable Origin origin) {
        fields.add(Field.output(name, terms.size(), origin));
        terms.add(term);
    }
}
