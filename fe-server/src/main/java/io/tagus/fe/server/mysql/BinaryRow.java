package io.tagus.fe.server.mysql;

import io.netty.buffer.ByteBuf;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.ValueText;
import io.tagus.fe.planner.context.OutputColumn;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row as a prepared statement sends it. */
final class BinaryRow implements RowEncoder {
    private static final int RESERVED_NULL_BITS = 2;

    private final List<OutputColumn> columns;
    private final List<@Nullable Object> row = new ArrayList<>();

    BinaryRow(List<OutputColumn> columns) {
        this.columns = columns;
    }

    @Override
    public void value(@Nullable Object value) {
        row.add(value);
    }

    @Override
    public void moveTo(ByteBuf out) {
        int nulls = out.writeByte(0).writerIndex();
        out.writeZero((columns.size() + RESERVED_NULL_BITS + 7) / 8);
        for (int i = 0; i < columns.size(); i++) {
            Object value = row.get(i);
            if (value == null) {
                int bit = i + RESERVED_NULL_BITS;
                out.setByte(nulls + bit / 8, out.getByte(nulls + bit / 8) | (1 << (bit % 8)));
            } else {
                write(out, value, columns.get(i).type());
            }
        }
        row.clear();
    }

    private static void write(ByteBuf out, Object value, ColumnType type) {
        switch (type.kind()) {
            case BOOLEAN -> out.writeBoolean((Boolean) value);
            case TINYINT -> out.writeByte(((Number) value).intValue());
            case SMALLINT -> out.writeShortLE(((Number) value).intValue());
            case INT -> out.writeIntLE(((Number) value).intValue());
            case BIGINT -> out.writeLongLE(((Number) value).longValue());
            case FLOAT -> out.writeFloatLE(((Number) value).floatValue());
            case DOUBLE -> out.writeDoubleLE(((Number) value).doubleValue());
            case DATE -> writeDate(out.writeByte(4), (LocalDate) value);
            case DATETIME -> writeDateTime(out, (LocalDateTime) value);
            case DECIMAL, CHAR, VARCHAR, STRING, LARGEINT, JSON, BITMAP, ARRAY, MAP, STRUCT ->
                PacketWriter.writeText(out, value instanceof String text ? text : ValueText.of(value, type));
        }
    }

    private static void writeDate(ByteBuf out, LocalDate date) {
        out.writeShortLE(date.getYear()).writeByte(date.getMonthValue()).writeByte(date.getDayOfMonth());
    }

    private static void writeDateTime(ByteBuf out, LocalDateTime time) {
        int micros = time.get(ChronoField.MICRO_OF_SECOND);
        writeDate(out.writeByte(micros == 0 ? 7 : 11), time.toLocalDate());
        out.writeByte(time.getHour()).writeByte(time.getMinute()).writeByte(time.getSecond());
        if (micros != 0) {
            out.writeIntLE(micros);
        }
    }
}
