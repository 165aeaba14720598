package io.tagus.fe.planner.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** A scalar operation that Calcite's validator does not look into: one function gives both its type and its meaning. */
final class Computed extends SqlOperator {
    private final Function<List<RexNode>, RexNode> build;
    private final boolean constant;

    /** @param name differs between operations that differ, since Calcite matches expressions to group keys by it */
    Computed(String name, boolean constant, Function<List<RexNode>, RexNode> build) {
        super(name, SqlKind.OTHER_FUNCTION, 100, 100, null, null, null);
        this.build = build;
        this.constant = constant;
    }

    /** Whether it has no operands, and one value for all rows of its block. */
    boolean isConstant() {
        return constant;
    }

    RexNode build(List<RexNode> operands) {
        return build.apply(operands);
    }

    @Override
    public SqlSyntax getSyntax() {
        return SqlSyntax.FUNCTION;
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        List<RexNode> standIns = new ArrayList<>();
        for (SqlNode operand : call.getOperandList()) {
            standIns.add(new RexInputRef(standIns.size(), validator.deriveType(scope, operand)));
        }
        return build(standIns).getType();
    }
}
