package io.tagus.fe.planner.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.planner.function.Expressions;
import io.tagus.fe.planner.types.Algebra;
import java.math.BigDecimal;
import java.sql.SQLException;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.tools.RelBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** The emitter also writes what other parts of the planner build on top of an analyzed query. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class BuiltTreesTest {
    private final Shop shop;

    BuiltTreesTest() throws SQLException {
        shop = new Shop();
    }

    @AfterAll
    void close() throws SQLException {
        shop.close();
    }

    @Test
    void anAverageInTwoStepsEqualsOneInOne() throws SQLException {
        RelBuilder builder = over("SELECT SUM(total), COUNT(total) FROM orders GROUP BY customer");
        builder.aggregate(
                builder.groupKey(),
                builder.sum(builder.field(0)),
                builder.aggregateCall(SqlStdOperatorTable.SUM0, builder.field(1)));
        builder.project(new Expressions(builder.getRexBuilder())
                .average(builder.field(0), builder.field(1), ColumnType.decimal(38, 4)));

        assertThat(shop.rows(builder.build())).containsExactly("35.1225");
    }

    @Test
    void writesAntiJoinsAndSearches() throws SQLException {
        RelBuilder builder = over("SELECT id FROM customers");
        builder.values(new String[] {"id"}, 1, 3)
                .antiJoin(builder.equals(builder.field(2, 0, 0), builder.field(2, 1, 0)));
        builder.filter(builder.in(builder.field(0), builder.literal(1), builder.literal(4), builder.literal(5)));

        assertThat(shop.rows(builder.build())).containsExactly("4");
    }

    @Test
    void aCorrelatedFilterSurvivesBeingPushedThroughAJoin() throws SQLException {
        RelNode query = shop.analyze("""
                        SELECT o.id FROM customers c, orders o WHERE c.id = o.customer
                        AND EXISTS (SELECT 1 FROM orders later WHERE later.customer = o.customer AND later.id > o.id)""").rel();
        HepPlanner planner = new HepPlanner(HepProgram.builder()
                .addRuleInstance(CoreRules.FILTER_INTO_JOIN
                        .config
                        .withRelBuilderFactory(Algebra.BUILDERS)
                        .toRule())
                .build());
        planner.setRoot(query);
        RelNode pushed = planner.findBestExp();

        assertThat(pushed.getInput(0).getInput(1)).isInstanceOf(Filter.class);
        assertThat(shop.rows(pushed)).containsExactly("10");
    }

    @Test
    void aCastOfALiteralIsNeitherPaddedNorCut() throws SQLException {
        RelBuilder builder = over("SELECT 1");
        builder.project(
                builder.cast(builder.literal("ab"), SqlTypeName.CHAR, 5),
                builder.cast(builder.literal(new BigDecimal("2.345")), SqlTypeName.DECIMAL, 5, 2));

        assertThat(shop.rows(builder.build())).containsExactly("ab|2.35");
    }

    private RelBuilder over(String sql) {
        RelNode rel = shop.analyze(sql).rel();
        return Algebra.builder(rel.getCluster()).push(rel);
    }
}
