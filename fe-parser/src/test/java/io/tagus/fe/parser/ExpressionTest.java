package io.tagus.fe.parser;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.parser.node.Nodes;
import java.math.BigDecimal;
import java.util.Arrays;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.util.Litmus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionTest {
    private final SqlParser parser = new SqlParser();

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            a + b * c - d => -(+(a *(b c)) d)
            a OR b XOR c AND NOT d => OR(a XOR(b AND(c NOT(d))))
            a || b && !c => OR(a AND(b NOT(c)))
            NOT a = b => NOT(=(a b))
            a = b IS NULL => IS NULL(=(a b))
            a BETWEEN 1 AND 2 AND b => AND(BETWEEN ASYMMETRIC(a 1 2) b)
            a | b & c << 1 + 2 => BITOR(a BITAND(b BIT_SHIFT_LEFT(c +(1 2))))
            -a ^ 2 * ~b => *(BITXOR(-(a) 2) BITNOT(b))
            a DIV 2 % 3 MOD 4 => MOD(MOD(DIV(a 2) 3) 4)
            5--1 => -(5 -1)
            a <=> NULL => IS NOT DISTINCT FROM(a null)
            a IS DISTINCT FROM b => NOT(IS NOT DISTINCT FROM(a b))
            a != b IS NOT TRUE => IS NOT TRUE(<>(a b))
            a NOT RLIKE 'x' => NOT(REGEXP(a 'x'))
            a NOT LIKE 'x' ESCAPE '!' => NOT LIKE(a 'x' '!')
            (a, b) NOT IN ((1, 2), (3, 4)) => NOT IN(ROW(a b) [ROW(1 2) ROW(3 4)])
            a IN (SELECT b FROM t) => IN(a SELECT(b FROM t))
            a IN ((SELECT b FROM t), 2) => IN(a [SELECT(b FROM t) 2])
            ((SELECT b FROM t) + 1) => +(SELECT(b FROM t) 1)
            a > ALL (SELECT b FROM t) => > ALL(a SELECT(b FROM t))
            a = ANY (SELECT b FROM t) => = SOME(a SELECT(b FROM t))
            CASE a WHEN 1 THEN end END => CASE(_ [=(a 1)] [end] null)
            cast(a AS SIGNED INTEGER) => CAST(a bigint)
            CAST(a AS CHAR(300)) => CAST(a varchar(300))
            CONVERT(a, DECIMAL) => CAST(a decimal(38,9))
            CONVERT(a USING utf8mb4) => CAST(a string)
            DATE '2031-02-03' - INTERVAL '3' month => MONTHS_SUB(CAST('2031-02-03' date) '3')
            TIMESTAMP '2031-02-03 04:05:06.70' => CAST('2031-02-03 04:05:06.70' datetime(2))
            INTERVAL 1 QUARTER + d => QUARTERS_ADD(d 1)
            date_sub(d, INTERVAL dayofweek(d) - 1 DAY) => DAYS_SUB(d -(DAYOFWEEK(d) 1))
            adddate(d, 3) => DAYS_ADD(d 3)
            timestampadd(HOUR, 2, d) => HOURS_ADD(d 2)
            timestampdiff(week, a, b) => WEEKS_DIFF(b a)
            extract(year FROM d) => YEAR(d)
            substring(s FROM 2 FOR 3) => SUBSTRING(s 2 3)
            position('x' IN s) => LOCATE('x' s)
            trim(LEADING 'x' FROM s) => LTRIM(s 'x')
            trim(TRAILING FROM s) => RTRIM(s)
            trim('x' FROM s) => TRIM(s 'x')
            left(s, mod(a, 2)) => LEFT(s MOD(a 2))
            if(a, database(), current_date) => IF(a DATABASE() CURRENT_DATE())
            count(*) + count(DISTINCT a, b) => +(COUNT(*) COUNT(DISTINCT a b))
            group_concat(DISTINCT a ORDER BY b DESC SEPARATOR ';') => WITHIN GROUP(GROUP_CONCAT(DISTINCT a ';') [DESC(b)])
            group_concat(a, b SEPARATOR '') => GROUP_CONCAT(CONCAT(a b) '')
            rank() OVER w => OVER(RANK() w)
            @Order + @@GLOBAL.x + @@session.Y + @`a b` => +(+(+(USER:order GLOBAL:x) SESSION:y) USER:a b)
            concat(x'6162', 0x63, _utf8mb4'd', N'e', _binary X'66') => CONCAT('ab' 'c' 'd' 'e' 'f')
            flags & 0xFF => BITAND(flags 255)
            f(1.50, .5, 1e3, -9223372036854775808) => F(1.50 0.5 1000.0 -9223372036854775808)
            internal.d.t.order + `a``b` + 1st + año => +(+(+(d.t.order a`b) 1st) año)
            year + value + count + date + cast + full => +(+(+(+(+(year value) count) date) cast) full)
            """)
    void builds(String text, String tree) {
        assertThat(Trees.of(parser.parseExpression(text))).isEqualTo(tree);
    }

    @Test
    void readsEscapes() {
        assertThat(value("'a''b\\'c\"\\n\\t\\0\\Z\\\\\\q\\%\\_'")).isEqualTo("a'b'c\"\n\t\0\032\\q\\%\\_");
        assertThat(value("\"a\"\"b'😀\"")).isEqualTo("a\"b'😀");
        assertThat(value("''")).isEqualTo("");
    }

    @Test
    void givesEachNumberItsClass() {
        assertThat(value("9223372036854775807")).isEqualTo(Long.MAX_VALUE);
        assertThat(value("9223372036854775808")).isEqualTo(new BigDecimal("9223372036854775808"));
        assertThat(value("-0.10")).isEqualTo(new BigDecimal("-0.10"));
        assertThat(value("-2.5E-1")).isEqualTo(-0.25);
        assertThat(value("1" + "0".repeat(40))).isEqualTo(1e40);
    }

    @Test
    void completesAFrameWithOneBound() {
        SqlCall over =
                (SqlCall) parser.parseExpression("sum(a) OVER (PARTITION BY b ORDER BY c NULLS LAST ROWS 2 PRECEDING)");
        SqlWindow window = over.operand(1);

        assertThat(window.isRows()).isTrue();
        assertThat(Trees.of(Arrays.asList(window.getPartitionList(), window.getOrderList(), window.getLowerBound())))
                .isEqualTo("[b] [NULLS LAST(c)] PRECEDING(2)");
        assertThat(SqlWindow.isCurrentRow(window.getUpperBound())).isTrue();
    }

    @Test
    void comparesVariablesByName() {
        SqlNode a = parser.parseExpression("@a + 1");

        assertThat(a.equalsDeep(parser.parseExpression("@A + 1"), Litmus.IGNORE))
                .isTrue();
        assertThat(a.equalsDeep(parser.parseExpression("@b + 1"), Litmus.IGNORE))
                .isFalse();
    }

    private Object value(String text) {
        return Nodes.value((SqlLiteral) parser.parseExpression(text));
    }
}
