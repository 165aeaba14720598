package io.tagus.fe.planner.function;

import io.tagus.common.type.ColumnType;
import io.tagus.common.type.TypeKind;
import io.tagus.fe.planner.context.SessionFacts;
import io.tagus.fe.planner.types.Literals;
import io.tagus.fe.planner.types.Types;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** A call of a scalar function, with its arguments converted to the types of the function's signature. */
record Call(String name, List<RexNode> arguments, Expressions expressions, SessionFacts session) {
    RexNode argument(int position) {
        return arguments.get(position);
    }

    ColumnType type(int position) {
        return Types.of(arguments.get(position));
    }

    int size() {
        return arguments.size();
    }

    /** The argument's value if it is a literal; otherwise null. */
    @Nullable
    Object literal(int position) {
        return arguments.get(position) instanceof RexLiteral literal ? Literals.value(literal) : null;
    }

    /** The value of an argument that decides the result's type or the SQL to write, and so must be a literal. */
    @Nullable
    Object constant(int position) {
        if (!(arguments.get(position) instanceof RexLiteral)) {
            throw FunctionTable.notConstant(name, position);
        }
        return literal(position);
    }

    /** The call as DuckDB SQL over its arguments. */
    RexNode as(String template, ColumnType type) {
        return expressions.duckDb(name, template, type, arguments);
    }

    /** The call as DuckDB SQL over other operands. */
    RexNode as(String template, ColumnType type, RexNode first, RexNode... others) {
        List<RexNode> operands = new ArrayList<>(List.of(first));
        operands.addAll(List.of(others));
        return expressions.duckDb(name, template, type, operands);
    }

    RexNode value(@Nullable Object value, ColumnType type) {
        return expressions.literal(value, type);
    }

    /** The type of text made from the arguments. */
    ColumnType textType() {
        boolean isLong =
                arguments.stream().anyMatch(argument -> Types.of(argument).kind() == TypeKind.STRING);
        return isLong ? ColumnType.STRING : ColumnType.VARCHAR;
    }
}
