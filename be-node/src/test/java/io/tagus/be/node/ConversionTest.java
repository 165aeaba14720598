package io.tagus.be.node;

import static io.tagus.be.node.Requests.row;
import static io.tagus.be.node.Requests.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.be.api.write.Staged;
import io.tagus.common.TagusException;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.ValueText;
import io.tagus.common.type.Values;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Staging must store what {@link Values#convert} gives, and refuse what it refuses, in the same words. */
class ConversionTest {
    private static final List<ColumnType> NUMBERS = List.of(
            ColumnType.BOOLEAN,
            ColumnType.TINYINT,
            ColumnType.BIGINT,
            ColumnType.FLOAT,
            ColumnType.DOUBLE,
            ColumnType.decimal(4, 2),
            ColumnType.decimal(38, 10));
    private static final List<ColumnType> TIMES = List.of(ColumnType.DATE, ColumnType.DATETIME, ColumnType.datetime(3));
    private static final List<ColumnType> TEXTS = List.of(ColumnType.varchar(4), ColumnType.STRING);
    private static final List<ColumnType> ALL =
            Stream.of(NUMBERS, TIMES, TEXTS).flatMap(List::stream).toList();

    @TempDir
    static Path folder;

    private static TestBackends backends;

    @BeforeAll
    static void start() {
        backends = new TestBackends(folder);
    }

    @AfterAll
    static void stop() {
        backends.close();
    }

    static Stream<Arguments> edgeValues() {
        return Stream.of(
                Arguments.of(
                        ColumnType.STRING,
                        split("0|1|-0|+7| 12 |007|127|128|-129|2.7|2.0|5.|-.5|1.005|-1.005|99.995|1e2|1.5E-1|1e39|1e400"
                                + "|0x10|1_000|inf|nan||t|TRUE|true|9223372036854775807|9223372036854775808"
                                + "|0.1234567890123456789012345|16777217"),
                        NUMBERS),
                Arguments.of(
                        ColumnType.STRING,
                        split("2024-02-29|2023-02-29|2024-2-3|2024/02/03|20240203|24-02-03|0000-01-01|10000-01-01|epoch"
                                + "|infinity|2024-02-03 04:05|2024-02-03T04:05:06|2024-02-03 04:05:06|2024-02-03 24:00:00"
                                + "|2024-02-03 04:05:06.5|2024-02-03 04:05:06.1235|2024-02-03 04:05:06+02|20240203040506"
                                + "|9999-12-31 23:59:59.9|2024-02-03 junk|0000-00-00|1969-12-31 23:59:59.499"),
                        TIMES),
                Arguments.of(ColumnType.STRING, split("|abcd|abcde|éé|ééa|🎉| a |a\0b|'%s\"\n"), TEXTS),
                Arguments.of(ColumnType.BOOLEAN, List.of(true, false), ALL),
                Arguments.of(ColumnType.TINYINT, List.of(0L, -128L), ALL),
                Arguments.of(ColumnType.BIGINT, List.of(0L, 99L, -129L, 20240203L, 16777217L, Long.MIN_VALUE), ALL),
                Arguments.of(ColumnType.decimal(2, 2), decimals("0.50|-0.99|0.00"), ALL),
                Arguments.of(
                        ColumnType.decimal(30, 3),
                        decimals("2.700|-2.700|127.999|1.005|-99.995|0.000|123456789012345678901234.567"),
                        ALL),
                Arguments.of(
                        ColumnType.DOUBLE,
                        List.of(-0.0, 2.7, -128.9, 1.005, 1e-7, 1e15, 1e16, 0x1p63, 1e39, Double.NaN, -1 / 0.0),
                        ALL),
                Arguments.of(ColumnType.FLOAT, List.of(1.1f, -2.5f, 1.23456789e10f, 3e38f, 1 / 0f), ALL),
                Arguments.of(ColumnType.DATE, List.of(LocalDate.of(2024, 2, 29), LocalDate.of(0, 1, 1)), ALL),
                Arguments.of(
                        ColumnType.datetime(6),
                        Stream.of("2024-02-29T01:02:03", "1960-01-01T23:59:59.9995", "9999-12-31T23:59:59.5")
                                .map(LocalDateTime::parse)
                                .toList(),
                        ALL));
    }

    @ParameterizedTest(name = "{0} to {2}")
    @MethodSource("edgeValues")
    void agreesWithTheFrontend(ColumnType from, List<Object> values, List<ColumnType> targets) {
        SoftAssertions softly = new SoftAssertions();
        for (ColumnType to : targets) {
            List<Object> accepted = new ArrayList<>();
            List<Object> expected = new ArrayList<>();
            for (Object value : values) {
                try {
                    expected.add(Values.convert(to.kind().isText() ? ValueText.of(value, from) : value, to));
                    accepted.add(value);
                } catch (TagusException refusal) {
                    softly.assertThatThrownBy(() -> store(from, List.of(value), to), "%s to %s", value, to)
                            .hasMessageEndingWith("column 'b': " + refusal.getMessage())
                            .hasFieldOrPropertyWithValue("code", refusal.code());
                }
            }
            accepted.add(null);
            expected.add(null);
            softly.check(() -> assertThat(store(from, accepted, to))
                    .as("%s to %s", accepted, to)
                    .isEqualTo(expected));
        }
        softly.assertAll();
    }

    private static List<Object> store(ColumnType from, List<Object> values, ColumnType to) {
        List<List<Object>> rows = new ArrayList<>();
        values.forEach(value -> rows.add(row((long) rows.size(), value)));
        List<ColumnType> table = List.of(ColumnType.INT, to);
        Staged staged = backends.get(1)
                .stage(Requests.insert(
                        Requests.values(List.of(ColumnType.INT, from), rows),
                        Requests.columns(table),
                        Requests.ONE_TABLET));
        return run(backends.get(1), Requests.scan(Requests.fields(table), Requests.committed(staged))).stream()
                .map(row -> row.get(1))
                .toList();
    }

    private static List<String> split(String values) {
        return Arrays.asList(values.split("\\|", -1));
    }

    private static List<BigDecimal> decimals(String values) {
        return split(values).stream().map(BigDecimal::new).toList();
    }
}
