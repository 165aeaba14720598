package io.tagus.fe.planner.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;

/**
 * Runs the scripts under {@code queries/} on the {@link Shop}. A case is a line {@code SQL => expected}; a line that
 * starts with a space continues the one before. SQL that is no query is a select list. Expected is one of:
 *
 * <ul>
 *   <li>rows, separated by {@code " ; "}; their order counts if the SQL has an ORDER BY
 *   <li>{@code types: ...}, the types of the columns
 *   <li>{@code error CODE: part of the message}
 * </ul>
 *
 * <p>A literal in braces is tried as it is, as a value that the analyzer cannot fold, and as a subquery.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class QueryScriptsTest {
    private static final Pattern ERROR = Pattern.compile("error (\\w+): (.*)");
    private static final List<String> DISGUISES = List.of("$1", "COALESCE($1, $1)", "(SELECT $1)");

    private final Shop shop;

    QueryScriptsTest() throws SQLException {
        shop = new Shop();
    }

    @AfterAll
    void close() throws SQLException {
        shop.close();
    }

    @TestFactory
    List<DynamicTest> scripts() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (String script : List.of(
                "select", "joins", "grouping", "windows", "subqueries", "numbers", "text", "dates", "functions")) {
            for (String line : cases(script)) {
                String[] parts = line.split(" =>", 2);
                String sql = parts[0].matches("(SELECT|WITH|\\(SELECT.*\\) (UNION|ORDER)) .*")
                        ? parts[0]
                        : "SELECT " + parts[0];
                DISGUISES.stream()
                        .map(disguise -> sql.replaceAll("\\{(.*?)}", disguise))
                        .distinct()
                        .forEach(query ->
                                tests.add(dynamicTest(script + ": " + query, () -> check(query, parts[1].strip()))));
            }
        }
        return tests;
    }

    private void check(String sql, String expected) {
        Matcher error = ERROR.matcher(expected);
        if (error.matches()) {
            assertThatThrownBy(() -> shop.analyze(sql), "%s", sql)
                    .hasMessageContaining(error.group(2))
                    .isInstanceOfSatisfying(
                            TagusException.class,
                            refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.valueOf(error.group(1))));
            return;
        }
        AnalyzedQuery query = assertDoesNotThrow(() -> shop.analyze(sql), sql);
        List<String> rows = assertDoesNotThrow(() -> shop.rows(query.rel()), sql);
        if (expected.startsWith("types: ")) {
            assertThat(query.columns().stream().map(column -> column.type().toString()))
                    .as(sql)
                    .containsExactly(expected.substring("types: ".length()).split(" ", -1));
        } else {
            boolean ordered = outsideParentheses(sql).contains("ORDER BY");
            assertThat(String.join(
                            " ; ", ordered ? rows : rows.stream().sorted().toList()))
                    .as(sql)
                    .isEqualTo(expected);
        }
    }

    private static String outsideParentheses(String sql) {
        String shorter = sql.replaceAll("\\([^()]*\\)", "");
        return shorter.equals(sql) ? sql : outsideParentheses(shorter);
    }

    private static List<String> cases(String script) throws IOException {
        try (InputStream file = QueryScriptsTest.class.getResourceAsStream("/queries/" + script + ".txt")) {
            return new String(file.readAllBytes(), StandardCharsets.UTF_8)
                    .replaceAll("\n +", " ")
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .toList();
        }
    }
}
