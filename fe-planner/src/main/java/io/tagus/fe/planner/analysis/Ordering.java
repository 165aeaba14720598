package io.tagus.fe.planner.analysis;

import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.ValueText;
import io.tagus.fe.planner.types.Literals;
import io.tagus.fe.planner.types.Types;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** The ORDER BY and LIMIT of a SELECT. A key that is not among its items is computed beside them, and dropped again. */
final class Ordering {
    /** DuckDB counts rows in fewer than 64 bits. Clients write a huge LIMIT to mean none. */
    private static final BigDecimal MOST_ROWS = BigDecimal.valueOf(1L << 60);

    private final Analysis analysis;
    private final List<Key> keys = new ArrayList<>();

    private record Key(SqlNode term, RelFieldCollation.Direction direction, RelFieldCollation.NullDirection nulls) {}

    Ordering(Analysis analysis, List<SqlNode> written, UnaryOperator<SqlNode> analyzer) {
        this.analysis = analysis;
        for (SqlNode key : written) {
            boolean placesNulls = key.getKind() == SqlKind.NULLS_FIRST || key.getKind() == SqlKind.NULLS_LAST;
            SqlNode directed = placesNulls ? ((SqlCall) key).operand(0) : key;
            boolean descending = directed.getKind() == SqlKind.DESCENDING;
            boolean nullsLast = placesNulls ? key.getKind() == SqlKind.NULLS_LAST : descending;
            keys.add(new Key(
                    analyzer.apply(descending ? ((SqlCall) directed).operand(0) : directed),
                    descending ? RelFieldCollation.Direction.DESCENDING : RelFieldCollation.Direction.ASCENDING,
                    nullsLast ? RelFieldCollation.NullDirection.LAST : RelFieldCollation.NullDirection.FIRST));
        }
    }

    /** The items, followed by the keys that are not among them. */
    List<SqlNode> withKeys(List<SqlNode> items) {
        List<SqlNode> all = new ArrayList<>(items);
        for (Key key : keys) {
            if (Terms.indexOf(all, key.term()) < 0) {
                all.add(key.term());
            }
        }
        return all;
    }

    /** After DISTINCT only the items are left, so further keys are computed from those. */
    RelNode overDistinct(RelNode distinct, List<SqlNode> items) {
        List<SqlNode> outputs = withKeys(items);
        return analysis.project(
                distinct,
                IntStream.range(0, outputs.size())
                        .mapToObj(i -> i < items.size() ? Terms.column(i) : overItems(outputs.get(i), items))
                        .map(term -> Terms.convert(term, distinct.getRowType()))
                        .toList());
    }

    /** @param outputs the term for each field of the input */
    RelNode sort(RelNode input, List<SqlNode> outputs, @Nullable SqlNode offset, @Nullable SqlNode fetch) {
        Map<Integer, RelFieldCollation> byField = new LinkedHashMap<>();
        for (Key key : keys) {
            int field = Terms.indexOf(outputs, key.term());
            Types.checkOrdered(Types.columns(input.getRowType()).get(field), "ORDER BY");
            byField.putIfAbsent(field, new RelFieldCollation(field, key.direction(), key.nulls()));
        }
        RexNode skipped = rowCount(offset);
        RexNode kept = rowCount(fetch);
        return byField.isEmpty() && skipped == null && kept == null
                ? input
                : LogicalSort.create(input, RelCollations.of(List.copyOf(byField.values())), skipped, kept);
    }

    private static SqlNode overItems(SqlNode term, List<SqlNode> items) {
        int item = Terms.indexOf(items, term);
        if (item >= 0) {
            return Terms.column(item);
        }
        if (term instanceof SqlCall call && call.getOperator() instanceof Computed operator) {
            List<SqlNode> operands = call.getOperandList().stream()
                    .map(operand -> overItems(operand, items))
                    .toList();
            return operator.createCall(SqlParserPos.ZERO, operands);
        }
        throw ErrorCode.INVALID.error("With SELECT DISTINCT, ORDER BY can use only what is in the select list");
    }

    /** Null if there is none, as for a {@code ?} of a statement that is being prepared. */
    private @Nullable RexNode rowCount(@Nullable SqlNode written) {
        if (written == null) {
            return null;
        }
        Relation nothing = new Relation(LogicalValues.createOneRow(analysis.cluster()), List.of());
        Clause clause = Clause.plain(new Scope(nothing, Environment.of(null)), "limit clause");
        if (!(Terms.valueOf(new ExpressionAnalyzer(analysis, clause).analyze(written)) instanceof RexLiteral literal)) {
            throw ErrorCode.WRONG_ARGUMENTS.error("Incorrect arguments to LIMIT: it takes a number of rows");
        }
        Object value = Literals.value(literal);
        if (value == null) {
            return null;
        }
        String digits = ValueText.of(value).strip();
        if (!digits.matches("\\d{1,38}")) {
            throw ErrorCode.WRONG_ARGUMENTS.error("Incorrect arguments to LIMIT: '%s' is not a number of rows", digits);
        }
        return analysis.expressions()
                .literal(new BigDecimal(digits).min(MOST_ROWS).longValue(), ColumnType.BIGINT);
    }
}
