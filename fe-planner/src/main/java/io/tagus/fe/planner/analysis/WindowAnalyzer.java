package io.tagus.fe.planner.analysis;

import io.tagus.common.ErrorCode;
import io.tagus.fe.parser.node.Nodes;
import io.tagus.fe.planner.types.Literals;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Analyzes an OVER clause, and writes the named windows that it builds on into it. */
final class WindowAnalyzer {
    private static final SqlParserPos NOWHERE = SqlParserPos.ZERO;
    private static final Set<SqlKind> DIRECTIONS = Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);

    private final Clause clause;
    private final ExpressionAnalyzer expressions;

    WindowAnalyzer(Clause clause, ExpressionAnalyzer expressions) {
        this.clause = clause;
        this.expressions = expressions;
    }

    /** @param takesFrame false for a function such as RANK, to which a frame makes no difference */
    SqlNode analyze(SqlNode over, boolean takesFrame) {
        List<SqlWindow> chain = new ArrayList<>();
        SqlNode next = over;
        while (next != null) {
            SqlWindow window = next instanceof SqlIdentifier name ? named(name.getSimple()) : (SqlWindow) next;
            if (chain.size() > clause.windows().size()) {
                throw ErrorCode.INVALID.error("Window '%s' is defined by itself", next);
            }
            chain.add(window);
            next = window.getRefName();
        }
        SqlWindow partitioned =
                only(chain, "PARTITION BY", window -> !window.getPartitionList().isEmpty());
        SqlWindow ordered =
                only(chain, "ORDER BY", window -> !window.getOrderList().isEmpty());
        SqlWindow framed = only(chain, "a frame", window -> window.getLowerBound() != null);
        return SqlWindow.create(
                null,
                null,
                new SqlNodeList(expressions.analyzeAll(partitioned.getPartitionList()), NOWHERE),
                sortKeys(ordered.getOrderList(), expressions),
                SqlLiteral.createBoolean(takesFrame && framed.isRows(), NOWHERE),
                takesFrame ? bound(framed.getLowerBound()) : null,
                takesFrame ? bound(framed.getUpperBound()) : null,
                null,
                NOWHERE);
    }

    static SqlNodeList sortKeys(SqlNodeList keys, ExpressionAnalyzer expressions) {
        return new SqlNodeList(
                keys.stream().map(key -> sortKey(key, expressions)).toList(), NOWHERE);
    }

    private static SqlNode sortKey(SqlNode key, ExpressionAnalyzer expressions) {
        return key instanceof SqlCall call && call.isA(DIRECTIONS)
                ? call.getOperator().createCall(NOWHERE, sortKey(call.operand(0), expressions))
                : expressions.analyze(key);
    }

    private SqlWindow named(String name) {
        return clause.windows().stream()
                .map(SqlWindow.class::cast)
                .filter(window ->
                        Objects.requireNonNull(window.getDeclName()).getSimple().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID.error("Window '%s' is not defined", name));
    }

    /** The window of the chain that has a part, or any if none has. */
    private static SqlWindow only(List<SqlWindow> chain, String part, Predicate<SqlWindow> hasPart) {
        List<SqlWindow> found = chain.stream().filter(hasPart).toList();
        if (found.size() > 1) {
            throw ErrorCode.INVALID.error("A window cannot have %s if the window that it builds on has", part);
        }
        return found.isEmpty() ? chain.get(0) : found.get(0);
    }

    /** A distance stays a plain literal, which the validator checks against the frame's kind. */
    private @Nullable SqlNode bound(@Nullable SqlNode bound) {
        if (!(bound instanceof SqlCall distance)) {
            return bound;
        }
        if (!(Terms.valueOf(expressions.analyze(distance.operand(0))) instanceof RexLiteral literal)) {
            throw ErrorCode.INVALID.error("The distance in a window frame must be a number");
        }
        // A ? is NULL while its statement is being prepared.
        Object value = Objects.requireNonNullElse(Literals.value(literal), 0L);
        return distance.getOperator().createCall(NOWHERE, Nodes.literal(value));
    }
}
