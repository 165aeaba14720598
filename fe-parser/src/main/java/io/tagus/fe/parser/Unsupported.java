package io.tagus.fe.parser;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.Token;

/**
 * SQL of Doris and MySQL that the grammar leaves out. When a parse stops inside one of these phrases, the error names
 * the feature instead of blaming the syntax.
 */
final class Unsupported {
    /** Whole statements, by their first words. */
    private static final List<Phrase> STATEMENTS = phrases("""
            ADMIN CHECK, ADMIN CLEAN, ADMIN COMPACT, ADMIN DIAGNOSE, ADMIN REBALANCE,
            ADMIN SET REPLICA VERSION, ALTER ROLE, ALTER SYSTEM ADD FOLLOWER,
            ALTER SYSTEM ADD OBSERVER, ANALYZE, CALL,
            CANCEL ALTER, CANCEL EXPORT, CANCEL LOAD, CREATE CATALOG, CREATE EXTERNAL, CREATE FUNCTION, CREATE INDEX, CREATE JOB,
            CREATE PROCEDURE, CREATE ROUTINE LOAD,
            CREATE TEMPORARY TABLE, CREATE TRIGGER, CREATE UNIQUE INDEX, CREATE WORKLOAD GROUP, DEALLOCATE, DROP CATALOG,
            DROP EVENT, DROP FUNCTION, DROP INDEX, DROP JOB, DROP PROCEDURE, DROP SEQUENCE, DROP TEMPORARY TABLE,
            DROP TRIGGER, DROP WORKLOAD GROUP, ALTER EVENT, ALTER FUNCTION, ALTER PROCEDURE, CHECK TABLE, CHECKSUM TABLE,
            CREATE EVENT, CREATE FULLTEXT INDEX, CREATE SEQUENCE, RENAME USER, REPAIR TABLE, EXECUTE,
            EXPORT, FLUSH, HELP, INSERT IGNORE,
            LOAD LABEL, MERGE, OPTIMIZE, PAUSE JOB, PAUSE ROUTINE LOAD, PREPARE,
            RESUME JOB, RESUME ROUTINE LOAD, SHOW ALTER TABLE ROLLUP,
            SHOW ALTER TABLE MATERIALIZED VIEW,
            SHOW CREATE USER, SHOW DATA,
            SHOW LOAD, SHOW MASTER STATUS, SHOW ROUTINE LOAD,
            SHOW SLAVE STATUS, SHOW TRANSACTION,
            EXPLAIN GRAPH, EXPLAIN PLAN, EXPLAIN _ PLAN, SWITCH""");

    /** Clauses, after the first words of the statements that they belong to. */
    private static final List<Clauses> CLAUSES = List.of(
            clauses("CREATE TABLE", """
                    WITH ROLLUP, ROLLUP, ZEROFILL, The type AGG_STATE: AGG_STATE < _ ( _, A CHECK constraint: CHECK (,
                    A CHECK constraint: CONSTRAINT _ CHECK, SPATIAL KEY, The type ENUM: ENUM ( _, The type SET: SET (,
                    A column list with types before AS SELECT: AS SELECT"""),
            clauses("ALTER TABLE", """
                    ENABLE FEATURE, A CHECK constraint: CHECK (, ALTER COLUMN, CONVERT TO, RENAME INDEX _, RENAME KEY _,
                    ALGORITHM: ALGORITHM =, Changing the ENGINE: ENGINE =, Setting AUTO_INCREMENT: AUTO_INCREMENT =,
                    TRUNCATE PARTITION, ADD COLUMN IF NOT EXISTS: COLUMN IF NOT EXISTS,
                    DROP COLUMN IF EXISTS: COLUMN IF EXISTS"""),
            clauses("CREATE", "SQL SECURITY INVOKER"),
            clauses("ALTER DATABASE", "A quota: SET _ QUOTA"),
            clauses("ALTER MATERIALIZED VIEW", "RENAME, REPLACE WITH"),
            clauses("INSERT", "ON DUPLICATE KEY UPDATE, INSERT with SET: SET"),
            clauses("LOAD DATA", "LOAD DATA with IGNORE: IGNORE INTO, LINES STARTING BY"),
            clauses("REPLACE", "REPLACE with SET: SET"),
            clauses("WITH", "WITH before INSERT: INSERT, WITH before UPDATE: UPDATE, WITH before DELETE: DELETE"),
            clauses("DESC", "DESC ALL: ALL"),
            clauses("UPDATE", "UPDATE with LIMIT: LIMIT, UPDATE with ORDER BY: ORDER BY, UPDATE of a join: JOIN"),
            clauses("DELETE", "DELETE with LIMIT: LIMIT, DELETE with ORDER BY: ORDER BY"),
            clauses("GRANT", "WITH GRANT OPTION, ON RESOURCE _, ON WORKLOAD GROUP"),
            clauses("CREATE USER", """
                    IDENTIFIED WITH, IDENTIFIED BY PASSWORD, PASSWORD_EXPIRE, PASSWORD_HISTORY, FAILED_LOGIN_ATTEMPTS,
                    A comment on a user: COMMENT"""),
            clauses("", """
                    FOR UPDATE, IGNORE NULLS, INTO OUTFILE, LATERAL VIEW,
                    A SET_VAR hint that changes the answer: /*+, LOCK IN SHARE MODE,
                    QUALIFY _, TABLESAMPLE (, TEMPORARY PARTITION, WITH RECURSIVE _,
                    SELECT * EXCEPT: * EXCEPT ( _,
                    VALUES as a table: ( VALUES ( _, FILTER on an aggregate: FILTER (, An assignment inside an expression: :="""));

    private Unsupported() {}

    /** Words, of which {@code _} is any token. Written as {@code name: words}, or as the words alone. */
    private record Phrase(String name, List<String> words) {
        static Phrase of(String text) {
            int colon = text.indexOf(": ");
            String words = colon < 0 ? text : text.substring(colon + 2);
            String name = colon < 0 ? text.replaceAll(" [_(]", "") : text.substring(0, colon);
            return new Phrase(name, words.isEmpty() ? List.of() : List.of(words.split(" ")));
        }

        boolean isAt(List<Token> tokens, int start) {
            return start >= 0
                    && start + words.size() <= tokens.size()
                    && IntStream.range(0, words.size())
                            .allMatch(i -> words.get(i).equals("_")
                                    || words.get(i)
                                            .equalsIgnoreCase(
                                                    tokens.get(start + i).getText()));
        }

        boolean covers(List<Token> tokens, int index) {
            return IntStream.range(0, words.size()).anyMatch(back -> isAt(tokens, index - back));
        }
    }

    private record Clauses(Phrase statement, List<Phrase> phrases) {}

    static TagusException error(String feature) {
        return ErrorCode.UNSUPPORTED.error("%s is not supported", feature);
    }

    /** The error for a parse that stopped at the token, if a known feature is why. */
    static Optional<TagusException> at(CommonTokenStream stream, Token stop) {
        int longestPhrase = 8;
        stream.seek(stop.getTokenIndex());
        stream.LT(longestPhrase);
        List<Token> tokens = stream.getTokens();
        return STATEMENTS.stream()
                .filter(phrase ->
                        phrase.isAt(tokens, 0) && !(phrase.name().equals("DROP CATALOG") && stop.getTokenIndex() > 2))
                .findFirst()
                .or(() -> CLAUSES.stream()
                        .filter(clauses -> clauses.statement().isAt(tokens, 0))
                        .flatMap(clauses -> clauses.phrases().stream())
                        .filter(phrase -> phrase.covers(tokens, stop.getTokenIndex()))
                        .findFirst())
                .map(phrase -> error(phrase.name()));
    }

    private static Clauses clauses(String statement, String phrases) {
        return new Clauses(Phrase.of(statement), phrases(phrases));
    }

    private static List<Phrase> phrases(String text) {
        return Arrays.stream(text.split(",\\s+")).map(Phrase::of).toList();
    }
}
