package io.tagus.fe.planner.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.parser.SqlParser;
import io.tagus.fe.planner.context.OutputColumn;
import io.tagus.fe.planner.context.OutputColumn.Origin;
import io.tagus.fe.planner.context.SessionFacts.Constant;
import io.tagus.fe.planner.types.Literals;
import io.tagus.fe.planner.types.Types;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What the analyzer promises besides the right rows, which {@link QueryScriptsTest} checks. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AnalyzerTest {
    private final Shop shop;

    AnalyzerTest() throws SQLException {
        shop = new Shop();
    }

    @AfterAll
    void close() throws SQLException {
        shop.close();
    }

    @Test
    void describesResultColumns() {
        AnalyzedQuery query = shop.analyze(
                "SELECT c.ID, name AS who, c.id  +  1, v.number FROM customers c LEFT JOIN paid_orders v ON customer = c.id");

        assertThat(query.columns())
                .containsExactly(
                        new OutputColumn("ID", ColumnType.INT, false, new Origin("shop", "customers", "id")),
                        new OutputColumn("who", ColumnType.varchar(20), true, new Origin("shop", "customers", "name")),
                        new OutputColumn("c.id  +  1", ColumnType.BIGINT, false, null),
                        new OutputColumn(
                                "number", ColumnType.BIGINT, true, new Origin("shop", "paid_orders", "number")));
    }

    @Test
    void givesALiteralTheTypeOfTheColumnThatItIsComparedWith() {
        assertComparesBareColumnWith("id = '10'", 10L);
        assertComparesBareColumnWith("2.0 < customer", 2L);
        assertComparesBareColumnWith("total >= 0.06 - 0.01", new BigDecimal("0.05"));
        assertComparesBareColumnWith("paid = 1", true);
        assertComparesBareColumnWith("day IN ('2024-02-29 00:00:00')", LocalDate.of(2024, 2, 29));
        assertComparesBareColumnWith("day < DATE '2024-01-31' + INTERVAL '1' MONTH", LocalDate.of(2024, 2, 29));
        assertComparesBareColumnWith("day >= DATE(NOW()) - INTERVAL @three DAY", LocalDate.of(2024, 7, 13));
    }

    @Test
    void takesParametersAsConstants() throws SQLException {
        String sql = "SELECT ?, id FROM orders WHERE day = ? ORDER BY id LIMIT ?";
        Constant unknown = new Constant(null, ColumnType.VARCHAR);

        AnalyzedQuery bound = shop.analyze(
                sql,
                new Constant(1.5, ColumnType.DOUBLE),
                new Constant("2024-02-29", ColumnType.VARCHAR),
                new Constant("1", ColumnType.VARCHAR));

        assertThat(shop.rows(bound.rel())).containsExactly("1.5|11");
        assertThat(shop.analyze(sql, unknown, unknown, unknown).columns()).hasSize(2);
        assertThatThrownBy(() -> shop.analyze(sql)).hasMessageContaining("prepared statement");
    }

    @Test
    void namesWhatMayChangeBetweenStatements() {
        assertThat(shop.analyze("SELECT NOW(), (SELECT RAND()), @three, UNIX_TIMESTAMP(day) FROM orders")
                        .volatileCalls())
                .containsExactly("NOW", "RAND", "@three");
    }

    @Test
    void tellsTheResolverWhichTablesAreReadThroughAView() {
        List<String> asked = new ArrayList<>();
        TableResolver recorder = (reference, database, throughView) -> {
            asked.add(reference.name() + (throughView ? " through a view" : ""));
            return shop.resolve(reference, database, throughView);
        };

        new Analyzer().analyze(parse("SELECT 1 FROM best_order, orders"), new FixedSession(List.of()), recorder);

        assertThat(asked)
                .containsExactly("best_order", "paid_orders through a view", "orders through a view", "orders");
    }

    @Test
    void leavesTheParsedQueryAsItWas() {
        String sql =
                "SELECT *, RANK() OVER w FROM cities GROUP BY 1, region HAVING COUNT(*) > 0 WINDOW w AS (ORDER BY city) ORDER BY 2";
        SqlNode query = parse(sql);

        new Analyzer().analyze(query, new FixedSession(List.of()), shop);

        assertThat(query).hasToString(parse(sql).toString());
    }

    @Test
    void handlesLongListsAndChains() throws SQLException {
        String numbers = IntStream.range(12, 10_000).mapToObj(Integer::toString).collect(Collectors.joining(","));
        String unions = String.join(" UNION ALL ", Collections.nCopies(100, "SELECT 1"));
        String nested = "SQRT(".repeat(30) + "id" + ")".repeat(30);

        assertThat(rows("SELECT COUNT(*) FROM orders WHERE id IN (" + numbers + ")"))
                .containsExactly("3");
        assertThat(rows("SELECT COUNT(*) FROM (" + unions + ") t")).containsExactly("100");
        assertThat(rows("SELECT " + nested + " FROM customers WHERE id = 1")).containsExactly("1");
    }

    @Test
    void aLongListOfRowsTreatsNullAsAShortOneDoes() throws SQLException {
        String rows = IntStream.range(0, 500).mapToObj(i -> "(" + i + ", 1)").collect(Collectors.joining(","));

        assertThat(rows("SELECT (customer, paid) IN (" + rows + "), (customer + 500, paid) IN (" + rows
                        + ") FROM orders ORDER BY id"))
                .containsExactly("1|0", "0|0", "1|0", "NULL|0", "NULL|NULL");
    }

    @Test
    void refusesCommonTablesThatMultiply() {
        String doublings = IntStream.range(1, 40)
                .mapToObj(i -> "t%d AS (SELECT 1 FROM t%d a, t%2$d b)".formatted(i, i - 1))
                .collect(Collectors.joining(", "));

        assertThatThrownBy(() -> shop.analyze("WITH t0 AS (SELECT 1), " + doublings + " SELECT * FROM t39"))
                .hasMessageContaining("SELECTs once its views and common table expressions are expanded");
    }

    @Test
    void suggestsNoHiddenColumn() {
        assertThatThrownBy(() -> shop.analyze("SELECT __row_ FROM customers"))
                .hasMessage("Unknown column '__row_' in 'field list'");
    }

    private void assertComparesBareColumnWith(String condition, Object value) {
        Filter filter = (Filter)
                shop.analyze("SELECT 1 FROM orders WHERE " + condition).rel().getInput(0);
        List<RexNode> sides = ((RexCall) filter.getCondition()).getOperands();

        assertThat(sides).as(condition).hasAtLeastOneElementOfType(RexInputRef.class);
        assertThat(Types.of(sides.get(0))).as(condition).isEqualTo(Types.of(sides.get(1)));
        assertThat(sides.stream().filter(RexLiteral.class::isInstance).map(side -> Literals.value((RexLiteral) side)))
                .as(condition)
                .containsExactly(value);
    }

    private List<String> rows(String sql) throws SQLException {
        return shop.rows(shop.analyze(sql).rel());
    }

    private static SqlNode parse(String sql) {
        return new SqlParser().parseQuery(sql);
    }
}
