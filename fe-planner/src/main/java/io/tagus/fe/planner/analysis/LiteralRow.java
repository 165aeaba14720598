package io.tagus.fe.planner.analysis;

import io.tagus.fe.parser.node.Nodes;
import io.tagus.fe.planner.context.OutputColumn;
import io.tagus.fe.planner.function.Expressions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;

/** The result of a SELECT of nothing but whole numbers, with which pools and health checks test a connection. It needs no plan. */
public record LiteralRow(List<OutputColumn> columns, List<@Nullable Object> values) {
    public static Optional<LiteralRow> of(SqlNode query) {
        if (!(query instanceof SqlSelect select)
                || select.getFrom() != null
                || select.getWhere() != null
                || hasLaterClauses(select)) {
            return Optional.empty();
        }
        List<OutputColumn> columns = new ArrayList<>();
        List<@Nullable Object> values = new ArrayList<>();
        for (SqlNode item : select.getSelectList()) {
            SqlNode value = SelectList.unaliased(item);
            if (!(value instanceof SqlLiteral literal && Nodes.value(literal) instanceof Long number)) {
                return Optional.empty();
            }
            columns.add(new OutputColumn(SelectList.nameOf(item), Expressions.integerType(number), false, null));
            values.add(number);
        }
        return Optional.of(new LiteralRow(columns, values));
    }

    /** Any that come after WHERE. */
    static boolean hasLaterClauses(SqlSelect select) {
        return select.getGroup() != null
                || select.getHaving() != null
                || select.getQualify() != null
                || !select.getWindowList().isEmpty()
                || select.hasOrderBy()
                || select.getOffset() != null
                || select.getFetch() != null;
    }
}
