package io.tagus.fe.planner.function;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.ReturnTypes;
import org.jspecify.annotations.Nullable;

/** A scalar operator that means whatever its DuckDB form does. Calcite knows its type, and nothing to simplify by. */
public final class DuckDbOperator extends SqlFunction {
    private final String template;
    private final boolean deterministic;

    DuckDbOperator(String name, String template, RelDataType type, boolean deterministic) {
        super(name, SqlKind.OTHER_FUNCTION, ReturnTypes.explicit(type), null, null, SqlFunctionCategory.SYSTEM);
        this.template = template;
        this.deterministic = deterministic;
    }

    /** SQL in which {@code $1}, {@code $2}... stand for the operands, and {@code $*} for all of them. */
    public String template() {
        return template;
    }

    @Override
    public boolean isDeterministic() {
        return deterministic;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DuckDbOperator operator && operator.template.equals(template);
    }

    @Override
    public int hashCode() {
        return template.hashCode();
    }
}
