package io.tagus.fe.server.mysql;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.tagus.common.type.ValueText;
import io.tagus.fe.planner.context.OutputColumn;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A row as a query sends it: each value as {@link ValueText} has it, after its length. */
final class TextRow implements RowEncoder {
    private static final byte NULL = (byte) 0xFB;
    private static final int DATE_BYTES = 10;
    private static final int LAST_PLAIN_YEAR = 9999;
    private static final int FIRST_CAPACITY = 256;
    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(19).toArray();

    private final List<OutputColumn> columns;
    private byte[] bytes = new byte[FIRST_CAPACITY];
    private int size;
    private int column;

    TextRow(List<OutputColumn> columns) {
        this.columns = columns;
    }

    @Override
    public void value(@Nullable Object value) {
        if (value == null) {
            reserve(1);
            bytes[size++] = NULL;
            column++;
        } else {
            byte[] utf8 = ValueText.of(value, columns.get(column).type()).getBytes(StandardCharsets.UTF_8);
            text(ByteBuffer.wrap(utf8), 0, utf8.length);
        }
    }

    @Override
    public void integer(long value) {
        decimal(value, 0);
    }

    @Override
    public void decimal(long unscaled, int scale) {
        if (unscaled == Long.MIN_VALUE) {
            RowEncoder.super.decimal(unscaled, scale);
            return;
        }
        long rest = Math.abs(unscaled);
        int count = scale + 1;
        while (count < POWERS_OF_TEN.length && rest >= POWERS_OF_TEN[count]) {
            count++;
        }
        int start = field((unscaled < 0 ? 1 : 0) + count + (scale > 0 ? 1 : 0));
        bytes[start] = '-';
        int end = size;
        if (scale > 0) {
            rest = digits(rest, end, scale);
            end -= scale + 1;
            bytes[end] = '.';
        }
        digits(rest, end, count - scale);
    }

    @Override
    public void date(int epochDay) {
        LocalDate date = LocalDate.ofEpochDay(epochDay);
        if (date.getYear() < 0 || date.getYear() > LAST_PLAIN_YEAR) {
            value(date);
            return;
        }
        int start = field(DATE_BYTES);
        digits(date.getYear(), start + 4, 4);
        bytes[start + 4] = '-';
        digits(date.getMonthValue(), start + 7, 2);
        bytes[start + 7] = '-';
        digits(date.getDayOfMonth(), size, 2);
    }

    @Override
    public void text(ByteBuffer source, int offset, int length) {
        int start = field(length);
        source.get(offset, bytes, start, length);
    }

    @Override
    public void moveTo(ByteBuf out) {
        out.writeBytes(bytes, 0, size);
        size = 0;
        column = 0;
    }

    /** Writes the lowest digits of a number just before a place, and returns the number without them. */
    private long digits(long number, int end, int count) {
        long rest = number;
        for (int i = 1; i <= count; i++) {
            long higher = rest / 10;
            bytes[end - i] = (byte) ('0' + (rest - higher * 10));
            rest = higher;
        }
        return rest;
    }

    /** Adds a value of so many bytes, and returns where they go. */
    private int field(int length) {
        reserve(length + 1 + Long.BYTES);
        if (length < Byte.toUnsignedInt(NULL)) {
            bytes[size++] = (byte) length;
        } else {
            ByteBuf out = Unpooled.wrappedBuffer(bytes).writerIndex(size);
            PacketWriter.writeLength(out, length);
            size = out.writerIndex();
        }
        column++;
        size += length;
        return size - length;
    }

    private void reserve(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + more, bytes.length * 2));
        }
    }
}
