package io.tagus.be.node;

import static io.tagus.be.node.Requests.OPERATION;
import static io.tagus.be.node.Requests.assertFails;
import static io.tagus.be.node.Requests.row;
import static io.tagus.be.node.Requests.run;
import static io.tagus.common.type.ColumnType.BIGINT;
import static io.tagus.common.type.ColumnType.INT;
import static io.tagus.common.type.ColumnType.STRING;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.Input;
import io.tagus.be.api.query.TextFormat;
import io.tagus.be.api.query.TextReading;
import io.tagus.be.api.write.StageRequest;
import io.tagus.be.api.write.Staged;
import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextInputTest {
    private static final TextFormat BARE = new TextFormat("|", "\n", null, null, 0);
    private static final TextFormat QUOTED = new TextFormat(",", "\n", '"', null, 0);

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

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a|1\né|2\n",
                "a|1\né|2",
                "\uFEFFa|1\né|2\n",
                "a|1\r\né|2\r\n",
                "a|1\r\né|2\n",
                "a|1|\né|2|\n",
                "a|1|\r\né|2|",
                "a|1\né|2\n\n\r\n"
            })
    void untidyFilesLoadLikeCleanOnes(String file) {
        assertThat(read(file, BARE)).containsExactly(row("a", "1", 1L), row("é", "2", 2L));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\uFEFF", "\n\r\n"})
    void aFileWithoutRecordsHasNoRows(String file) {
        assertThat(read(file, BARE)).isEmpty();
    }

    @Test
    void recordsAreNumberedByTheLineTheyStartOn() {
        TextFormat withHeader = new TextFormat(",", "\n", '"', null, 1);

        assertThat(read("name,n,odd\"\n\n\"two\r\nlines\",1\nb,2\n", withHeader))
                .containsExactly(row("two\r\nlines", "1", 3L), row("b", "2", 5L));
    }

    @Test
    void aLineOfTypesMayFollowTheHeaderAndSpellAColumn() {
        byte[] file = "created,date,id\ndate,string,int\n2024-01-02,x,1\n".getBytes(UTF_8);
        Input text = new Input.Text(
                backends.get(1).upload(OPERATION, new ByteArrayInputStream(file)),
                3,
                new TextFormat(",", "\n", null, null, 2),
                new TextReading(false, true, List.of("id", "created", "date"), false, List.of(), "UTC", null));

        assertThat(run(backends.get(1), Requests.all(text, List.of(STRING, STRING, STRING, BIGINT))))
                .containsExactly(row("1", "2024-01-02", "x", 3L));
    }

    @Test
    void onlyAnUnquotedBackslashNIsNull() {
        assertThat(read("\\N,\"\\N\"\n,\"\"\n\\Nx,NULL\n", QUOTED))
                .containsExactly(row(null, "\\N", 1L), row("", "", 2L), row("\\Nx", "NULL", 3L));
    }

    @Test
    void quotesMatterOnlyWhereTheFormatSays() {
        assertThat(read("\"a\"|5\" \\ \r x\n", BARE)).containsExactly(row("\"a\"", "5\" \\ \r x", 1L));
        assertThat(read("\"a,\"\"b\"\"\",5\"\n", QUOTED)).containsExactly(row("a,\"b\"", "5\"", 1L));
        assertThat(read("'it\\'s \"x\"','\\\\ \\d'\n", new TextFormat(",", "\n", '\'', '\\', 0)))
                .containsExactly(row("it's \"x\"", "\\ \\d", 1L));
    }

    @Test
    void anEscapeCountsWithAndWithoutQuotes() {
        assertThat(read("a\\|b\\\\|\\N\n\\\\N|x\\\ny\n\"\\t\\n\\0\"|end\\", new TextFormat("|", "\n", '"', '\\', 0)))
                .containsExactly(row("a|b\\", null, 1L), row("\\N", "x\ny", 2L), row("\t\n\0", "end\\", 4L));
    }

    @Test
    void anotherLineEndingIsNamedAlsoWhenIgnoringTheHeaderWouldHideIt() {
        assertFails(ErrorCode.BAD_VALUE, () -> read("a|1\rb|2\r", BARE)).contains("LINES TERMINATED BY");
        assertFails(ErrorCode.BAD_VALUE, () -> read("k|n\ra|1\r", new TextFormat("|", "\n", null, null, 1)))
                .contains("Line 1", "not '\\n'", "LINES TERMINATED BY");
        assertFails(ErrorCode.BAD_VALUE, () -> read("k|n\na|1\n", new TextFormat("|", "\r\n", null, null, 1)))
                .contains("not '\\r\\n'");
        assertThat(read("k|n\n", new TextFormat("|", "\r\n", null, null, 1))).isEmpty();
    }

    @Test
    void aLineOfSpacesIsBlankAndALineOfSeparatorsIsRefused() {
        assertThat(read("a|1\n  \nb|2\n", BARE)).containsExactly(row("a", "1", 1L), row("b", "2", 3L));
        assertFails(ErrorCode.BAD_VALUE, () -> read("a|1\n|\n", BARE)).contains("line 2", "only separators");
    }

    @Test
    void delimitersMayBeAnyText() {
        List<List<Object>> expected = List.of(row("a", "1", 1L), row("b", "2", 2L));

        assertThat(read("a<-§->1;b<-§->2;", new TextFormat("<-§->", ";", null, null, 0)))
                .isEqualTo(expected);
        assertThat(read("a|1|\nb|2|\n", new TextFormat("|", "|\n", null, null, 0)))
                .isEqualTo(expected);
        assertThat(read("a\u00011\r\nb\u00012", new TextFormat("\u0001", "\r\n", null, null, 0)))
                .isEqualTo(expected);
    }

    @Test
    void randomValuesSurviveQuotingAcrossBufferBoundaries() {
        Random random = new Random(7);
        List<String> pieces = List.of("a", ",", "\"", "\n", "\r\n", "é", "\\N", "\0", " ", "long ".repeat(20));
        StringBuilder file = new StringBuilder();
        List<String> expected = new ArrayList<>();
        for (int i = 0; i < 20_000; i++) {
            StringBuilder value = new StringBuilder(i == 5 ? "x".repeat(3_000_000) : "");
            random.ints(random.nextInt(5), 0, pieces.size()).forEach(piece -> value.append(pieces.get(piece)));
            expected.add(value.toString());
            file.append('"').append(value.toString().replace("\"", "\"\"")).append("\",x\r\n");
        }

        assertThat(read(file.toString(), QUOTED).stream().map(row -> row.get(0)).toList())
                .isEqualTo(expected);
    }

    @Test
    void aBadRecordNamesItsLineAndTheOptionThatSettlesIt() {
        assertFails(ErrorCode.VALUE_COUNT, () -> read("a|1\n\nb,2\n", BARE))
                .contains("line 3 has 1 field,", "expects 2", "COLUMNS TERMINATED BY, which is '|'");
        assertFails(ErrorCode.VALUE_COUNT, () -> read("\"a|b\"|1\n", BARE)).contains("line 1 has 3 fields", "enclose");
        assertFails(ErrorCode.VALUE_COUNT, () -> read("a|1||\n", BARE)).contains("line 1 has 4 fields");
        assertFails(ErrorCode.BAD_VALUE, () -> read("a,1\n\"b,2\nc,3\n", QUOTED))
                .contains("line 2", "never closed");
        assertFails(ErrorCode.BAD_VALUE, () -> read("\"a\"b,1\n", QUOTED)).contains("line 1", "after a closing quote");
        assertFails(ErrorCode.LIMIT_EXCEEDED, () -> read("x".repeat(17 << 20), BARE))
                .contains("line 1", "LINES TERMINATED BY");
    }

    @Test
    void aFileThatIsNotUtf8TextIsNamedForWhatItIs() throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write("a|1\n".getBytes(UTF_8));
        }

        assertFails(ErrorCode.BAD_VALUE, () -> read(zipped.toByteArray(), BARE)).contains("gzip");
        assertFails(ErrorCode.BAD_VALUE, () -> read("a|1\n".getBytes(UTF_16), BARE))
                .contains("UTF-16");
        assertFails(ErrorCode.BAD_VALUE, () -> read("a|1\né|2\n".getBytes(ISO_8859_1), BARE))
                .contains("line 2", "not valid UTF-8");
    }

    @Test
    void anEmptyFieldIsNullOnlyInANullableColumnThatIsNotText() {
        assertThat(load("|1\nb|\n")).containsExactly(row("", 1L), row("b", null));
        assertFails(ErrorCode.BAD_VALUE, () -> load("a|1\n\nb|2.7\n"))
                .isEqualTo("Cannot load the record on line 3 into table 't', column 'b': '2.7' is not a valid int");
    }

    private static List<List<Object>> load(String file) {
        List<ColumnType> table = List.of(STRING, INT);
        Staged staged = backends.get(1)
                .stage(new StageRequest(
                        "q",
                        OPERATION,
                        upload(file.getBytes(UTF_8), BARE),
                        "t",
                        Requests.columns(table),
                        1,
                        false,
                        OptionalInt.empty(),
                        OptionalInt.of(2),
                        Requests.ONE_TABLET));
        return run(backends.get(1), Requests.scan(Requests.fields(table), Requests.committed(staged)));
    }

    /** A separator of two bytes keeps any line from being taken whole. */
    @Test
    void linesThatAreTakenWholeReadLikeThoseThatAreNot() {
        List<String> values = List.of(
                "",
                " ",
                " a ",
                "\\N",
                "\\\\N",
                "N",
                "a,b",
                "\"",
                "\"q\"",
                "\u001F",
                "\0",
                "é",
                "\uFEFF",
                "#",
                "x".repeat(900));
        List<String> ends = List.of("\n", "\r\n", "|\n", "\n\n", "\n  \n");
        Random random = new Random(1);
        StringBuilder file = new StringBuilder();
        for (int line = 0; line < 3000; line++) {
            String first = values.get(random.nextInt(values.size()));
            String second =
                    values.get(first.isEmpty() ? 1 + random.nextInt(values.size() - 1) : random.nextInt(values.size()));
            file.append(first).append('|').append(second).append(ends.get(random.nextInt(ends.size())));
        }

        assertThat(read(file.toString(), BARE))
                .hasSize(3000)
                .isEqualTo(read(file.toString().replace("|", "~~"), new TextFormat("~~", "\n", null, null, 0)));
    }

    private static List<List<Object>> read(String file, TextFormat format) {
        return read(file.getBytes(UTF_8), format);
    }

    private static List<List<Object>> read(byte[] file, TextFormat format) {
        return run(backends.get(1), upload(file, format));
    }

    private static Fragment upload(byte[] file, TextFormat format) {
        String id = backends.get(1).upload(OPERATION, new ByteArrayInputStream(file));
        return Requests.all(new Input.Text(id, 2, format), List.of(STRING, STRING, BIGINT));
    }
}
