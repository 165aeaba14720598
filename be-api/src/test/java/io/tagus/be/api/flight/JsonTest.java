package io.tagus.be.api.flight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.file.DeleteFile;
import io.tagus.be.api.file.Field;
import io.tagus.be.api.file.SegmentFile;
import io.tagus.be.api.file.Stamp;
import io.tagus.be.api.file.TabletFiles;
import io.tagus.be.api.node.BackendAddress;
import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.Input;
import io.tagus.be.api.query.TextFormat;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.common.type.ColumnType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JsonTest {
    @Test
    void valuesKeepTheirClassesAndEveryBit() {
        List<Object> row = Arrays.asList(
                null,
                true,
                1L,
                Long.MIN_VALUE,
                "1",
                "\0 é 🎉 \ud800",
                1.1f,
                Float.NaN,
                -0.0,
                Double.MIN_VALUE,
                Double.NEGATIVE_INFINITY,
                new BigDecimal("1.500"),
                new BigDecimal("1E+3"),
                LocalDate.of(0, 1, 1),
                LocalDateTime.of(2024, 2, 29, 0, 0),
                LocalDateTime.of(9999, 12, 31, 23, 59, 59, 999_999_000));
        Input rows = new Input.Rows(List.of(ColumnType.decimal(4, 3)), List.of(row));

        assertThat(Json.read(Json.write(rows, Input.class), Input.class)).isEqualTo(rows);
    }

    @Test
    void everyKindOfInputComesBackEqual() {
        List<Field> fields = List.of(new Field.Stored(1, ColumnType.DATE, LocalDate.EPOCH), Field.Meta.TSO);
        DataFile file = new DataFile("a", 1, 2, 3);
        TabletFiles tablet = new TabletFiles(
                7,
                List.of(new SegmentFile(file, null, 1)),
                List.of(new DeleteFile(file, new Stamp(5, 1), List.of("a"))),
                List.of());
        Fragment inner = new Fragment(
                "x".repeat(21_000_000),
                Map.of(
                        "scan", new Input.Scan(fields, List.of(tablet)),
                        "changes", new Input.Changes(fields, List.of(new Input.ChangeRange(tablet, 1, Long.MAX_VALUE))),
                        "text", new Input.Text("a", 2, new TextFormat("\t", "\n", '"', null, 1))),
                List.of(ColumnType.INT));
        Input exchange = new Input.Exchange(List.of(new Input.Source(new BackendAddress("::1", 9050), inner)));

        assertThat(Json.read(Json.write(exchange, Input.class), Input.class).equals(exchange))
                .isTrue();
    }

    @Test
    void aNameOnTheWireNeverChoosesAClass() {
        List<String> messages = List.of(
                "{'java.util.ArrayList': []}",
                "{'io.tagus.be.api.query.Input$Rows': {'columns': [], 'rows': []}}",
                "{'Rows': {'columns': [], 'rows': [[{'java.io.File': 'x'}]]}}",
                "{'Rows': {'columns': [], 'rows': [[['java.io.File', 'x']]]}}",
                "{'Rows': {'columns': [], 'rows': [[{'date': 'never'}]]}}",
                "{'Rows': {'columns': [], 'rows': [], 'ofANewerRelease': 1}}");

        assertThat(messages)
                .allSatisfy(message -> assertThatThrownBy(() ->
                                Json.read(message.replace('\'', '"').getBytes(StandardCharsets.UTF_8), Input.class))
                        .isInstanceOf(TagusException.class)
                        .hasMessageContaining("cannot be read"));
    }

    @Test
    void aMessagePastTheLimitIsRefusedWithoutBeingBuilt() {
        Input endless =
                new Input.Rows(List.of(ColumnType.STRING), Collections.nCopies(Integer.MAX_VALUE, List.of("text")));

        assertThatThrownBy(() -> Json.write(endless, Input.class, 1 << 20))
                .isInstanceOfSatisfying(
                        TagusException.class,
                        failure -> assertThat(failure.code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED))
                .hasMessageContaining("more than 1 MB");
    }
}
