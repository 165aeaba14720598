package io.tagus.fe.server.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.tagus.common.type.ColumnType;
import io.tagus.fe.planner.context.OutputColumn;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TextRowTest {
    @Test
    void theQuickFormsGiveTheBytesOfTheGeneralOne() {
        Random random = new Random(1);
        List<Long> numbers = new ArrayList<>(List.of(0L, Long.MIN_VALUE, Long.MAX_VALUE));
        LongStream.iterate(1, power -> power * 10)
                .limit(19)
                .forEach(power -> numbers.addAll(List.of(power, power - 1, -power)));
        IntStream.range(0, 200).forEach(i -> numbers.add(random.nextLong() >> random.nextInt(64)));
        for (long number : numbers) {
            assertSame(row -> row.integer(number), number);
            for (int scale : List.of(0, 1, 2, 17, 18)) {
                assertSame(row -> row.decimal(number, scale), BigDecimal.valueOf(number, scale));
            }
        }
        for (int year : List.of(-1, 0, 7, 999, 1970, 9999, 10_000)) {
            LocalDate date = LocalDate.of(year, 1 + random.nextInt(12), 1 + random.nextInt(28));
            assertSame(row -> row.date((int) date.toEpochDay()), date);
        }
    }

    @Test
    void aLongTextHasALongerLength() {
        for (int length : List.of(0, 250, 251, 65_535, 65_536)) {
            String text = "x".repeat(length);
            ByteBuf expected = Unpooled.buffer().writeByte(0xFB);
            PacketWriter.writeText(expected, text);

            assertThat(encoded(row -> row.value(text))).isEqualTo(expected);
        }
    }

    private static void assertSame(Consumer<TextRow> quick, Object value) {
        assertThat(encoded(quick)).as("%s", value).isEqualTo(encoded(row -> row.value(value)));
    }

    /** After a NULL, so that the value is not at the start. */
    private static ByteBuf encoded(Consumer<TextRow> write) {
        TextRow row = new TextRow(Collections.nCopies(2, OutputColumn.of("c", ColumnType.STRING)));
        row.value(null);
        write.accept(row);
        ByteBuf out = Unpooled.buffer();
        row.moveTo(out);
        return out;
    }
}
