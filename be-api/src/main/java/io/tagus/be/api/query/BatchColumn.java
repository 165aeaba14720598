package io.tagus.be.api.query;

import io.tagus.common.ErrorCode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;

/** One column of one batch. It reads the buffers itself: Arrow's accessors count references at each call. */
final class BatchColumn {
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final int DIGITS_IN_A_LONG = 18;

    private enum Form {
        BIGINT,
        INTEGER,
        TEXT,
        DATE,
        DATETIME,
        NARROW_DECIMAL,
        OBJECT
    }

    private final FieldVector vector;
    private final Form form;
    private final boolean hasNulls;
    private final ByteBuffer data;
    private final ByteBuffer offsets;
    private final int scale;

    BatchColumn(FieldVector vector) {
        this.vector = vector;
        this.form = formOf(vector);
        this.hasNulls = vector.getNullCount() > 0;
        this.data = view(vector.getDataBuffer());
        this.offsets = form == Form.TEXT ? view(vector.getOffsetBuffer()) : data;
        this.scale = vector instanceof DecimalVector decimals ? decimals.getScale() : 0;
    }

    void read(int row, ValueSink sink) {
        if (hasNulls && vector.isNull(row)) {
            sink.value(null);
            return;
        }
        switch (form) {
            case BIGINT -> sink.integer(data.getLong(row * Long.BYTES));
            case INTEGER -> sink.integer(((BaseIntVector) vector).getValueAsLong(row));
            case TEXT -> {
                int start = offsets.getInt(row * Integer.BYTES);
                sink.text(data, start, offsets.getInt((row + 1) * Integer.BYTES) - start);
            }
            case DATE -> sink.date(data.getInt(row * Integer.BYTES));
            case DATETIME -> sink.value(dateTime(data.getLong(row * Long.BYTES)));
            // The low half comes first.
            case NARROW_DECIMAL -> sink.decimal(data.getLong(row * DecimalVector.TYPE_WIDTH), scale);
            case OBJECT -> sink.value(vector.getObject(row));
        }
    }

    private static ByteBuffer view(ArrowBuf buffer) {
        return buffer.nioBuffer(0, (int) Math.min(buffer.capacity(), Integer.MAX_VALUE))
                .order(ByteOrder.nativeOrder());
    }

    private static Form formOf(FieldVector vector) {
        return switch (vector.getMinorType()) {
            case BIGINT -> Form.BIGINT;
            case TINYINT, SMALLINT, INT, UINT1, UINT2, UINT4, UINT8 -> Form.INTEGER;
            case VARCHAR -> Form.TEXT;
            case DATEDAY -> Form.DATE;
            case TIMESTAMPMICRO -> Form.DATETIME;
            case DECIMAL ->
                ((DecimalVector) vector).getPrecision() <= DIGITS_IN_A_LONG ? Form.NARROW_DECIMAL : Form.OBJECT;
            case FLOAT4, FLOAT8, BIT -> Form.OBJECT;
            default ->
                throw ErrorCode.INTERNAL.error("A fragment yielded a column of Arrow type %s", vector.getMinorType());
        };
    }

    private static LocalDateTime dateTime(long micros) {
        int nanos = (int) Math.floorMod(micros, MICROS_PER_SECOND) * 1000;
        return LocalDateTime.ofEpochSecond(Math.floorDiv(micros, MICROS_PER_SECOND), nanos, ZoneOffset.UTC);
    }
}
