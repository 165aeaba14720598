package io.tagus.fe.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagus.common.TagusException;
import io.tagus.fe.parser.statement.Query;
import io.tagus.fe.parser.statement.WriteStatement;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SizeTest {
    private final SqlParser parser = new SqlParser();

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            ignoreLeadingAndTrailingWhitespace = false,
            value = {
                "(|)",
                "abs(|)",
                "(SELECT |)",
                "- |",
                "NOT |",
                "1 + |",
                "1 = |",
                "CASE WHEN 1 THEN | END",
                "1 EXCEPT SELECT |"
            })
    void refusesDeepNestingButTakesTheUsual(String before, @Nullable String after) {
        String closing = after == null ? "" : after;

        assertThat(parser.parse("SELECT " + before.repeat(100) + "1" + closing.repeat(100)))
                .isInstanceOf(Query.class);
        assertThatThrownBy(() -> parser.parse("SELECT " + before.repeat(10_000) + "1" + closing.repeat(10_000)))
                .isInstanceOf(TagusException.class)
                .hasMessageContaining("nested too deeply");
    }

    @ParameterizedTest
    @ValueSource(strings = {" OR a = 1", " AND a = 1", " UNION ALL SELECT a"})
    void keepsLongChainsShallow(String link) {
        assertThat(depth(parser.parseQuery("SELECT a" + link.repeat(20_000)))).isLessThan(25);
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT ", "SELECT * FROM ", "SELECT a IN ", ""})
    void findsAnErrorAtTheBottomOfManyParentheses(String start) {
        String text = start + "(".repeat(120) + "SELECT 1 +" + ")".repeat(120);

        assertThatThrownBy(() -> parser.parse(text)).hasMessageContaining("expected an expression");
    }

    @Test
    void takesALongInList() {
        SqlCall in = (SqlCall) parser.parseExpression("a IN (0" + ", 1".repeat(50_000) + ")");

        assertThat(((SqlNodeList) in.operand(1)).size()).isEqualTo(50_001);
    }

    @Test
    void takesManyRows() {
        String rows = IntStream.range(0, 100_000)
                .mapToObj(i -> "(" + i + ", 'name " + i + "', -1.5, NULL, '2031-01-01')")
                .collect(Collectors.joining(","));
        var insert = (WriteStatement.Insert) parser.parse("INSERT INTO t VALUES " + rows);

        assertThat(insert.rows().size()).isEqualTo(100_000);
        assertThat(Trees.of(insert.rows().get(99_999))).isEqualTo("99999 'name 99999' -1.5 null '2031-01-01'");
    }

    @Test
    void reservesFewWords() {
        SqlParser.keywords().forEach((word, reserved) -> {
            if (!reserved) {
                assertThat(Trees.of(parser.parseQuery(
                                "SELECT %1$s FROM %1$s WHERE %1$s > 1 ORDER BY %1$s".formatted(word))))
                        .isEqualTo("SELECT(%1$s FROM %1$s WHERE >(%1$s 1) ORDER [%1$s])".formatted(word));
            }
        });
        assertThat(SqlParser.keywords()).containsEntry("SELECT", true).containsEntry("STREAM", false);
    }

    private static int depth(@Nullable SqlNode node) {
        List<SqlNode> children = List.of();
        if (node instanceof SqlCall call) {
            children = call.getOperandList();
        } else if (node instanceof SqlNodeList list) {
            children = list;
        }
        return 1 + children.stream().mapToInt(SizeTest::depth).max().orElse(0);
    }
}
