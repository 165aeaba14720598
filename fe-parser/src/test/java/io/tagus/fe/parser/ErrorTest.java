package io.tagus.fe.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ErrorTest {
    private final SqlParser parser = new SqlParser();

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            SELEC 1 => line 1, column 1, near 'SELEC': expected a statement
            select $$ => column 8, near '$': expected an expression
            SELECT a FROM t WHERE => column 22: expected an expression, but the statement ends
            SELECT a + FROM t => column 12, near 'FROM': expected an expression
            SELECT a FROM t ORDER a => near 'a': expected BY
            SELECT (a FROM t => near 'FROM': expected ')'
            SELECT 'a => column 8: the quote is never closed
            SELECT 1 /* a => column 10: the comment is never closed
            SELECT 1; SELECT 2 => column 11, near 'SELECT'
            CREATE TABLE t (a INT, order INT) => near 'order': expected a name or ')'. To use that reserved word as a name, put it in backticks
            CREATE TABLE t (a INTT) => expected a type
            CREATE MATERIALIZED v => near 'v': expected VIEW
            INSERT INTO t VALUES (1, 2 3) => column 28, near '3'
            SELECT * FROM a LEFT JOIN b => expected ON or USING
            SELECT INTERVAL 1 DAY => can only be added
            SELECT d + INTERVAL 1 FORTNIGHT => expected a unit of time
            SELECT `` => a name cannot be empty
            GRANT SELECT_PRIV ON *.t TO u => expected *.*.*
            """)
    void saysWhereAndWhatWasExpected(String text, String message) {
        assertRefused(text, ErrorCode.SYNTAX, message);
    }

    @Test
    void countsLines() {
        assertRefused("SELECT /* a\nb */ 1,\n  )", ErrorCode.SYNTAX, "line 3, column 3");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            ALTER TABLE t ADD ROLLUP r (a) => ADD ROLLUP
            ALTER TABLE t ADD COLUMN c INT DEFAULT '0' AFTER k TO r => Changing the columns of a rollup
            ALTER TABLE t ADD COLUMN (c INT, d INT) IN r => Changing the columns of a rollup
            ALTER TABLE t ADD c INT, DROP COLUMN d FROM r => Changing the columns of a rollup
            ALTER TABLE t MODIFY COLUMN c BIGINT FROM r => Changing the columns of a rollup
            ALTER TABLE t ORDER BY (k, c) FROM r => Changing the columns of a rollup
            DROP TRIGGER IF EXISTS g => DROP TRIGGER
            ALTER TABLE t ALTER COLUMN c DROP DEFAULT => ALTER COLUMN
            ALTER TABLE t ADD CHECK (k > 0) => A CHECK constraint
            CREATE TABLE t (k INT ZEROFILL) => ZEROFILL
            CREATE TABLE t (k ENUM('a', 'b')) => The type ENUM
            CREATE TABLE t (k INT, CONSTRAINT c CHECK (k > 0)) => A CHECK constraint
            CREATE TABLE t (k VARCHAR(9), PRIMARY KEY (k(3))) => A PRIMARY KEY on the first characters of a column
            CREATE TABLE t (k INT) TABLESPACE = big => The table option TABLESPACE
            CREATE SQL SECURITY INVOKER VIEW v AS SELECT 1 => SQL SECURITY INVOKER
            SELECT a COLLATE utf8mb4_general_ci => COLLATE utf8mb4_general_ci
            CREATE TABLE t (k ARRAY<VARIANT>) => The type VARIANT
            CREATE TABLE t (a INT) ROLLUP (r (a)) => ROLLUP
            CREATE TABLE t (a INT) AS SELECT 1 => A column list with types before AS SELECT
            ALTER MATERIALIZED VIEW v RENAME w => RENAME
            WITH RECURSIVE c AS (SELECT 1) SELECT 1 => WITH RECURSIVE
            SELECT /*+ SET_VAR(a = 1, time_zone = '+08:00') */ NOW() => A SET_VAR hint that changes the answer
            SELECT (SELECT /*+SET_VAR('SQL_SELECT_LIMIT'='1')*/ a FROM t) => A SET_VAR hint that changes the answer
            DELETE FROM t TEMPORARY PARTITION (p) => TEMPORARY PARTITION
            SELECT * FROM t LATERAL VIEW explode(a) e AS x => LATERAL VIEW
            SELECT * EXCEPT (a) FROM t => SELECT * EXCEPT
            SELECT * FROM a LEFT SEMI JOIN b ON p RIGHT JOIN c ON q => optional side of an outer join
            SELECT x'FF' => Binary data
            SELECT b'01' => A bit string
            SELECT * FROM (VALUES (1)) t => VALUES as a table
            WITH c AS (SELECT 1) DELETE FROM t => WITH before DELETE
            EXPLAIN SHAPE PLAN SELECT 1 => EXPLAIN PLAN
            ADMIN CHECK TABLET (1) => ADMIN CHECK
            """)
    void namesWhatIsNotSupported(String text, String feature) {
        assertRefused(text, ErrorCode.UNSUPPORTED, feature + " is not supported");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE USER u IDENTIFIED BY hunter2",
                "CREATE USER u IDENTIFIED BY 'a'hunter2'",
                "CREATE USER u IDENTIFIED BY 'hunter2",
                "CREATE USER '😀😀😀' IDENTIFIED 'hunter2'",
                "CREATE USER 'u'@'%' 'hunter2'",
                "CREATE USER IF NOT EXISTS u PASSWORD 'hunter2'",
                "CREAT USER u IDENTIFED /* */ BY 'hunter2'",
                "GRANT ALL ON d.* TO u IDENTIFIED BY 'hunter2'",
                "SET PASSWORD FOR u 'hunter2'",
                "SET PASSWORD = PASSWORD(hunter2)",
                "CREATE DATABASE d PROPERTIES ('s3.secret_key' = 'a' 'hunter2')"
            })
    void neverShowsAPassword(String text) {
        assertThatThrownBy(() -> parser.parse(text))
                .isInstanceOf(TagusException.class)
                .hasMessageNotContaining("hunter2");
        assertThat(SqlParser.redact(text)).endsWith("***").doesNotContain("hunter2");
    }

    @Test
    void redactsOnlyFromTheSecretOn() {
        assertThat(SqlParser.redact("create user 'u'@'%' identified by 'pw'"))
                .isEqualTo("create user 'u'@'%' identified by ***");
        assertThat(SqlParser.redact("SET PASSWORD FOR 'u' = PASSWORD('pw')")).isEqualTo("SET PASSWORD FOR 'u' ***");
        for (String harmless : List.of("CREATE USER IF NOT EXISTS 'u'@'%';", "SELECT user, password FROM identified")) {
            assertThat(SqlParser.redact(harmless)).isEqualTo(harmless);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SET -- for now\nPASSWORD = 'hunter2'",
                "ADMIN SET FRONTEND CONFIG (a = '1', cluster_token = 'hunter2')"
            })
    void redactsTheRarerSpellings(String text) {
        assertThat(SqlParser.redact(text)).endsWith("***").doesNotContain("hunter2");
    }

    @Test
    void refusesAPropertyWithTwoValues() {
        assertRefused("CREATE DATABASE d PROPERTIES ('a' = '1', 'a' = '2')", ErrorCode.INVALID, "'a' is given twice");
    }

    private void assertRefused(String text, ErrorCode code, String message) {
        assertThatThrownBy(() -> parser.parse(text))
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        TagusException.class, e -> assertThat(e.code()).isEqualTo(code));
    }
}
