package io.tagus.fe.planner.analysis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/**
 * Makes terms: expressions in the form that Calcite's validator is given. A term is a column of the block's one table,
 * a call of a {@link Computed}, or a call of an aggregate or window function.
 */
final class Terms {
    static final String TABLE = "T";
    static final String COLUMN_PREFIX = "C";

    private final Map<RexNode, Computed> constants = new HashMap<>();

    static SqlNode column(int index) {
        return new SqlIdentifier(List.of(TABLE, COLUMN_PREFIX + index), SqlParserPos.ZERO);
    }

    SqlNode constant(RexNode value) {
        Computed operator = constants.get(value);
        if (operator == null) {
            operator = new Computed("K" + constants.size(), true, none -> value);
            constants.put(value, operator);
        }
        return operator.createCall(SqlParserPos.ZERO);
    }

    /** Null unless the term is a constant. */
    static @Nullable RexNode valueOf(SqlNode term) {
        return term instanceof SqlCall call && call.getOperator() instanceof Computed computed && computed.isConstant()
                ? computed.build(List.of())
                : null;
    }

    /**
     * An operation on other terms. Constant operands become part of the operator, so {@code build} sees them as they are
     * both when it is asked for a type and when it is asked for the expression.
     */
    SqlNode apply(String name, List<SqlNode> operands, Function<List<RexNode>, RexNode> build) {
        List<@Nullable RexNode> fixed = new ArrayList<>();
        List<SqlNode> varying = new ArrayList<>();
        StringBuilder fullName = new StringBuilder(name);
        for (SqlNode operand : operands) {
            RexNode value = valueOf(operand);
            fixed.add(value);
            fullName.append(
                    value == null
                            ? " _"
                            : " " + ((SqlCall) operand).getOperator().getName());
            if (value == null) {
                varying.add(operand);
            }
        }
        Function<List<RexNode>, RexNode> withConstants = others -> build.apply(merge(fixed, others));
        if (varying.isEmpty()) {
            RexNode value = withConstants.apply(List.of());
            if (RexUtil.isDeterministic(value) && RexUtil.SubQueryFinder.find(value) == null) {
                return constant(value);
            }
        }
        return new Computed(fullName.toString(), false, withConstants).createCall(SqlParserPos.ZERO, varying);
    }

    /** The expression for a term that holds no aggregate or window function. */
    static RexNode convert(SqlNode term, RelDataType input) {
        if (term instanceof SqlIdentifier column) {
            return RexInputRef.of(Integer.parseInt(column.names.get(1).substring(COLUMN_PREFIX.length())), input);
        }
        SqlCall call = (SqlCall) term;
        return ((Computed) call.getOperator())
                .build(call.getOperandList().stream()
                        .map(operand -> convert(operand, input))
                        .toList());
    }

    static int indexOf(List<SqlNode> terms, SqlNode term) {
        return IntStream.range(0, terms.size())
                .filter(i -> terms.get(i).equalsDeep(term, Litmus.IGNORE))
                .findFirst()
                .orElse(-1);
    }

    /** The place of a term in the list, at whose end it is added if it is new. */
    static int indexAdding(List<SqlNode> terms, SqlNode term) {
        int index = indexOf(terms, term);
        if (index >= 0) {
            return index;
        }
        terms.add(term);
        return terms.size() - 1;
    }

    static boolean hasWindow(SqlNode term) {
        return term instanceof SqlCall call
                && (call.getKind() == SqlKind.OVER || children(call).anyMatch(Terms::hasWindow));
    }

    static boolean hasAggregate(SqlNode term) {
        if (term.getKind() == SqlKind.OVER) {
            return children(term).flatMap(Terms::children).anyMatch(Terms::hasAggregate);
        }
        return (term instanceof SqlCall call && call.getOperator().isAggregator())
                || children(term).anyMatch(Terms::hasAggregate);
    }

    static Stream<SqlNode> children(SqlNode node) {
        if (node instanceof SqlNodeList list) {
            return list.stream();
        }
        return node instanceof SqlCall call ? call.getOperandList().stream().filter(Objects::nonNull) : Stream.empty();
    }

    private static List<RexNode> merge(List<@Nullable RexNode> fixed, List<RexNode> others) {
        List<RexNode> all = new ArrayList<>();
        int next = 0;
        for (RexNode value : fixed) {
            all.add(value == null ? others.get(next++) : value);
        }
        return all;
    }
}
