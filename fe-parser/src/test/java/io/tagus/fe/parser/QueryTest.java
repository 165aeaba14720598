package io.tagus.fe.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.tagus.fe.parser.node.ObjectName;
import io.tagus.fe.parser.node.TableReference;
import io.tagus.fe.parser.statement.Query;
import io.tagus.fe.parser.statement.SessionStatement;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlSelect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryTest {
    private final SqlParser parser = new SqlParser();

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            SELECT a, t.*, b c, d AS 'e f', Count( * ) FROM t => SELECT(a t.* AS(b c) AS(d e f) AS(COUNT(*) Count( * )) FROM t)
            SELECT 1 FROM dual => SELECT(AS(1 1))
            SELECT a FROM `dual` => SELECT(a FROM dual)
            SELECT /*!40001 SQL_NO_CACHE */ a /*!80000 , b */ /*M! , c */ /*! , d */ FROM t => SELECT(a d FROM t)
            SELECT a*/* times */b x FROM t # rest => SELECT(AS(*(a b) x) FROM t)
            SELECT a FROM t ORDER BY a LIMIT 2, 3 => SELECT(a FROM t ORDER [a] OFFSET 2 LIMIT 3)
            SELECT a FROM t WHERE b = ? LIMIT ? OFFSET ? => SELECT(a FROM t WHERE =(b ?0) OFFSET ?2 LIMIT ?1)
            SELECT a FROM t LIMIT 18446744073709551615 => SELECT(a FROM t LIMIT 9223372036854775807)
            (SELECT a FROM t LIMIT 1) ORDER BY a => ORDER BY(SELECT(a FROM t LIMIT 1) [a] _ _)
            SELECT a UNION SELECT b INTERSECT SELECT c MINUS SELECT d => EXCEPT(UNION(SELECT(a) INTERSECT(SELECT(b) SELECT(c))) SELECT(d))
            SELECT a UNION ALL SELECT b LIMIT 1 => ORDER BY(UNION ALL(SELECT(a) SELECT(b)) [] _ 1)
            WITH c (x) AS (SELECT a) SELECT x FROM c LIMIT 1 => WITH([WITH_ITEM(c [x] SELECT(a) false)] SELECT(x FROM c LIMIT 1))
            SELECT * FROM a, b JOIN c ON p => SELECT(* FROM COMMA(a INNER(b c p) _))
            SELECT * FROM a JOIN b FULL JOIN c USING (k) => SELECT(* FROM FULL(CROSS(a b _) c [k]))
            SELECT * FROM a x NATURAL LEFT JOIN (b CROSS JOIN [shuffle] c ON p) => SELECT(* FROM NATURAL_LEFT(AS(a x) INNER(b c p) _))
            SELECT * FROM (SELECT a) AS d (x) => SELECT(* FROM AS(SELECT(a) d x))
            SELECT * FROM a LEFT SEMI JOIN b ON p WHERE q => SELECT(* FROM a WHERE AND(EXISTS(SELECT(AS(1 1) FROM b WHERE p)) q))
            SELECT * FROM a RIGHT ANTI JOIN b ON p => SELECT(* FROM b WHERE NOT(EXISTS(SELECT(AS(1 1) FROM a WHERE p))))
            SELECT a FROM t GROUP BY a, b WITH ROLLUP HAVING p => SELECT(a FROM t GROUP [ROLLUP(a b)] HAVING p)
            SELECT a FROM t GROUP BY a, cube(b, (c, d)) => SELECT(a FROM t GROUP [a CUBE(b ROW(c d))])
            SELECT a FROM t GROUP BY GROUPING SETS ((a, b), (a), ()) => SELECT(a FROM t GROUP [GROUPING SETS(ROW(a b) a [])])
            """)
    void builds(String text, String tree) {
        assertThat(Trees.of(parser.parseQuery(text))).isEqualTo(tree);
    }

    @Test
    void keepsWhatFollowsATablesName() {
        TableReference stream = from("internal.d.s@Snapshot() PARTITION (p, q)");
        TableReference function = from("TASKS(\"type\" = \"mv\")");

        assertThat(stream.name()).isEqualTo(new ObjectName("d", "s"));
        assertThat(stream.modifier()).isEqualTo(new TableReference.Modifier("snapshot", Map.of()));
        assertThat(stream.partitions()).containsExactly("p", "q");
        assertThat(function.name().name()).isEqualTo("tasks");
        assertThat(function.functionArguments()).containsExactly(entry("type", "mv"));
        assertThat(from("t").isBareName()).isTrue();
    }

    @Test
    void bindsValuesWithoutChangingLabels() {
        String text = "SELECT ?, '?' x FROM t WHERE d = ? /* ? */ LIMIT ?";
        Query query = (Query) parser.parse(text, List.of("it's", LocalDate.of(2031, 1, 2), "5"));

        assertThat(parser.parameterCount(text)).isEqualTo(3);
        assertThat(Trees.of(query.query()))
                .isEqualTo("SELECT(AS('it's' ?) AS('?' x) FROM t WHERE =(d CAST('2031-01-02' date)) LIMIT 5)");
        assertThatThrownBy(() -> parser.parse("SELECT 1 LIMIT ?", List.of(-1L))).hasMessageContaining("whole number");
        assertThatThrownBy(() -> parser.parse("SELECT ?", List.of())).hasMessageContaining("Parameter 1 has no value");
    }

    @Test
    void splitsAtSemicolonsOutsideQuotesAndComments() {
        assertThat(parser.split("SELECT '😀;', `;` /* ; */;; -- ;\n/*!40100 SET a = 1 */; not sql ; # end"))
                .containsExactly("SELECT '😀;', `;` /* ; */", "-- ;\n/*!40100 SET a = 1 */", "not sql");
        assertThat(parser.parseAll("--note\n/* only a comment */;")).containsExactly(new SessionStatement.Empty());
        assertThat(parser.parseAll("")).containsExactly(new SessionStatement.Empty());
    }

    @Test
    void qualifiesTablesButNotCommonTableExpressions() {
        String query =
                "WITH t AS (SELECT '😀' FROM t) SELECT (SELECT 1 FROM dual) FROM t, e.u JOIN (SELECT * FROM `v`) v";

        assertThat(parser.qualifyTables(query, "d`"))
                .isEqualTo(query.replace("FROM t)", "FROM `d```.t)").replace("`v`", "`d```.`v`"));
        assertThat(parser.qualifyTables("WITH T AS (SELECT 1) SELECT * FROM t", "d"))
                .endsWith("`d`.t");
        assertThat(parser.qualifyTables("WITH t AS (SELECT 1) SELECT * FROM t PARTITION (p)", "d"))
                .endsWith("`d`.t PARTITION (p)");
    }

    private TableReference from(String item) {
        return (TableReference) ((SqlSelect) parser.parseQuery("SELECT * FROM " + item)).getFrom();
    }
}
