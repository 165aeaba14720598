package io.tagus.fe.parser.node;

import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/** An immutable node with no children. Calcite's visitors see a call with no operands, which copies to itself. */
abstract class Leaf extends SqlCall {
    private final SqlOperator operator = new SqlSpecialOperator(getClass().getSimpleName(), SqlKind.OTHER) {
        @Override
        public SqlCall createCall(@Nullable SqlLiteral qualifier, SqlParserPos position, @Nullable SqlNode... none) {
            return Leaf.this;
        }
    };

    Leaf(SqlParserPos position) {
        super(position);
    }

    /** Everything that tells this node from another of its class. */
    abstract String text();

    @Override
    public SqlOperator getOperator() {
        return operator;
    }

    @Override
    public List<SqlNode> getOperandList() {
        return List.of();
    }

    @Override
    public void unparse(SqlWriter writer, int leftPrecedence, int rightPrecedence) {
        writer.literal(text());
    }

    @Override
    public boolean equalsDeep(@Nullable SqlNode node, Litmus litmus) {
        boolean same = node instanceof Leaf other
                && other.getClass() == getClass()
                && other.text().equals(text());
        return same ? litmus.succeed() : litmus.fail("{} != {}", this, node);
    }
}
