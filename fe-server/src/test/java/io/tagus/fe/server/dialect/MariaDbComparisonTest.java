package io.tagus.fe.server.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.io.Resources;
import io.tagus.fe.server.SqlCalls;
import io.tagus.fe.server.TestServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Gives the expressions of {@code mariadb/expressions.txt} to Tagus and to a real MariaDB. That file has the format. */
@Tag("clients")
class MariaDbComparisonTest {
    private static final Pattern VARIABLE = Pattern.compile("\\$([a-z]+)(\\d?)");
    private static final Pattern ZERO_FRACTION = Pattern.compile("(:\\d\\d)\\.0+$");
    private static final double TOLERANCE = 1e-12;

    private static TestServer tagus;
    private static MariaDb mariaDb;

    @BeforeAll
    static void start(@TempDir Path ours, @TempDir Path theirs) throws IOException, SQLException {
        tagus = TestServer.builder(ours).start();
        mariaDb = MariaDb.start(theirs);
        tagus.execute("CREATE DATABASE d", "USE d", "SET time_zone = '+00:00'");
        mariaDb.execute("CREATE DATABASE d", "USE d");
        for (String line : lines("values")) {
            String[] parts = line.split(" ", 3);
            String create = "CREATE TABLE %s_values (id INT, v %s)".formatted(parts[0], parts[1]);
            tagus.execute(create
                    + " DUPLICATE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 1 PROPERTIES ('replication_num' = '1')");
            mariaDb.execute(create);
            String[] values = (parts[2] + " | NULL").split(" \\| ", -1);
            String insert = IntStream.range(0, values.length)
                    .mapToObj(id -> "(" + id + ", " + values[id] + ")")
                    .collect(Collectors.joining(", ", "INSERT INTO " + parts[0] + "_values VALUES ", ""));
            tagus.execute(insert);
            mariaDb.execute(insert);
        }
    }

    @AfterAll
    static void stop() throws SQLException {
        try {
            if (mariaDb != null) {
                mariaDb.close();
            }
        } finally {
            tagus.close();
        }
    }

    @TestFactory
    Stream<DynamicTest> expressions() throws IOException {
        return lines("expressions").stream().flatMap(line -> {
            String[] parts = line.split(" ## ", -1);
            String intended = parts.length == 1 ? null : parts[1];
            assertThat(parts.length)
                    .as("%s needs both a condition and a reason, or neither", line)
                    .isIn(1, 3);
            return Stream.of(parts[0].split(" ; ", -1))
                    .map(expression -> dynamicTest(expression, () -> compare(expression, intended)));
        });
    }

    private static void compare(String expression, @Nullable String intended) throws SQLException {
        List<List<@Nullable Object>> ours = rows(tagus, query(expression, "0"));
        List<List<@Nullable Object>> theirs =
                rows(mariaDb, query(expression, intended == null ? "0" : "IF(" + intended + ", 1, 0)"));
        assertThat(ours).as(expression).isNotEmpty().hasSameSizeAs(theirs);

        List<String> unexplained = new ArrayList<>();
        boolean differs = false;
        for (int i = 0; i < ours.size(); i++) {
            List<@Nullable Object> row = theirs.get(i);
            if (!same(ours.get(i).get(0), row.get(0))) {
                differs = true;
                if (same(row.get(1), BigDecimal.ZERO)) {
                    unexplained.add("%s: Tagus %s, MariaDB %s"
                            .formatted(row.subList(2, row.size()), ours.get(i).get(0), row.get(0)));
                }
            }
        }
        assertThat(unexplained).as(expression).isEmpty();
        assertThat(differs)
                .as("%s is listed as a difference, and so must have one", expression)
                .isEqualTo(intended != null);
    }

    /** The expression, the mark and the variables, for each combination of the variables' values. */
    private static String query(String expression, String mark) {
        List<MatchResult> variables = VARIABLE.matcher(expression).results().toList();
        StringBuilder sql = new StringBuilder("SELECT " + expression + ", " + mark);
        if (!variables.isEmpty()) {
            sql.append(each(variables, ", ", "%1$s_%2$s.v"));
            sql.append(each(variables, " FROM ", "%1$s_values %1$s_%2$s"));
            sql.append(each(variables, " ORDER BY ", "%1$s_%2$s.id"));
        }
        return VARIABLE.matcher(sql).replaceAll("$1_$2.v");
    }

    private static String each(List<MatchResult> variables, String prefix, String format) {
        return variables.stream()
                .map(variable -> format.formatted(variable.group(1), variable.group(2)))
                .distinct()
                .collect(Collectors.joining(", ", prefix, ""));
    }

    /** Exact numbers as BigDecimals, others as Doubles, and all else as text. */
    private static List<List<@Nullable Object>> rows(SqlCalls server, String sql) throws SQLException {
        try (Statement statement = server.connection().createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<List<@Nullable Object>> rows = new ArrayList<>();
            while (result.next()) {
                List<@Nullable Object> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(cell(result, i));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    private static @Nullable Object cell(ResultSet result, int column) throws SQLException {
        byte[] sent = result.getBytes(column);
        if (sent == null) {
            return null;
        }
        String text = new String(sent, StandardCharsets.UTF_8);
        return switch (result.getMetaData().getColumnType(column)) {
            case Types.DOUBLE -> Double.valueOf(text);
            case Types.BIT, Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT, Types.DECIMAL ->
                new BigDecimal(text);
            default -> ZERO_FRACTION.matcher(text).replaceFirst("$1");
        };
    }

    private static boolean same(@Nullable Object ours, @Nullable Object theirs) {
        if (ours instanceof BigDecimal a && theirs instanceof BigDecimal b) {
            return a.compareTo(b) == 0;
        }
        if (ours instanceof Number a && theirs instanceof Number b) {
            return Math.abs(a.doubleValue() - b.doubleValue()) <= TOLERANCE * Math.abs(b.doubleValue());
        }
        return Objects.equals(ours, theirs);
    }

    private static List<String> lines(String name) throws IOException {
        return Resources.toString(Resources.getResource("mariadb/" + name + ".txt"), StandardCharsets.UTF_8)
                .replaceAll("\n +", " ")
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .toList();
    }
}
