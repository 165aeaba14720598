package io.tagus.fe.parser.node;

import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.ValueText;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Makes and reads nodes that follow the parser's conventions. */
public final class Nodes {
    private Nodes() {}

    public static SqlCall function(String name, SqlParserPos position, List<SqlNode> arguments) {
        return functionOperator(name).createCall(position, arguments);
    }

    public static SqlOperator functionOperator(String name) {
        SqlIdentifier identifier = new SqlIdentifier(name.toUpperCase(Locale.ROOT), SqlParserPos.ZERO);
        return new SqlUnresolvedFunction(identifier, null, null, null, null, SqlFunctionCategory.USER_DEFINED_FUNCTION);
    }

    public static SqlIdentifier column(String... names) {
        return new SqlIdentifier(List.of(names), SqlParserPos.ZERO);
    }

    public static SqlCall as(SqlNode node, String alias) {
        return SqlStdOperatorTable.AS.createCall(node.getParserPosition(), node, column(alias));
    }

    /** {@code SELECT items [FROM from] [WHERE where]}. */
    public static SqlSelect select(List<SqlNode> items, @Nullable SqlNode from, @Nullable SqlNode where) {
        SqlParserPos none = SqlParserPos.ZERO;
        return new SqlSelect(
                none, null, new SqlNodeList(items, none), from, where, null, null, null, null, null, null, null, null);
    }

    /** The node for a value of one of the classes that column types hold. Dates and times are casts of text. */
    public static SqlNode literal(@Nullable Object value) {
        SqlParserPos none = SqlParserPos.ZERO;
        if (value == null) {
            return SqlLiteral.createNull(none);
        }
        if (value instanceof Boolean truth) {
            return SqlLiteral.createBoolean(truth, none);
        }
        if (value instanceof Double || value instanceof Float) {
            if (!Double.isFinite(((Number) value).doubleValue())) {
                throw ErrorCode.OUT_OF_RANGE.error("%s is not a number that SQL can hold", value);
            }
            return SqlLiteral.createApproxNumeric(value.toString(), none);
        }
        if (value instanceof Number) {
            return SqlLiteral.createExactNumeric(ValueText.of(value), none);
        }
        SqlNode text = SqlLiteral.createCharString(ValueText.of(value), none);
        if (value instanceof LocalDateTime time) {
            int scale = time.get(ChronoField.MICRO_OF_SECOND) == 0 ? 0 : ColumnType.MAX_DATETIME_SCALE;
            return CastType.cast(text, ColumnType.datetime(scale), none);
        }
        return value instanceof LocalDate ? CastType.cast(text, ColumnType.DATE, none) : text;
    }

    /** A literal's value: null, or a Boolean, Long, BigDecimal, Double or String. */
    public static @Nullable Object value(SqlLiteral literal) {
        if (literal instanceof SqlNumericLiteral number) {
            BigDecimal value = number.getValueAs(BigDecimal.class);
            if (!number.isExact()) {
                return value.doubleValue();
            }
            boolean isLong = value.scale() == 0 && value.unscaledValue().bitLength() < Long.SIZE;
            return isLong ? (Object) value.longValue() : value;
        }
        return literal instanceof SqlCharStringLiteral ? literal.getValueAs(String.class) : literal.getValue();
    }

    /** Whether this is the word DEFAULT, in VALUES or on the right of an assignment. */
    public static boolean isDefault(SqlNode node) {
        return node.getKind() == SqlKind.DEFAULT;
    }
}
