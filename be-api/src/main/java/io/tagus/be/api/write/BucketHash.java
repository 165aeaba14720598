package io.tagus.be.api.write;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The bucket of a row. This is part of the stored format: the planner prunes with it, and backends compute the same in
 * SQL. It uses only arithmetic and MD5, so that no engine upgrade can change it.
 */
public final class BucketHash {
    public static final long MODULUS = 2_147_483_647L;
    public static final long MULTIPLIER = 1_327_217_885L;
    /** The low bits of a product keep the input's stride, so they are dropped. */
    public static final int DROPPED_BITS = 7;

    private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();

    private BucketHash() {}

    /** @param values of the distribution columns, each of its column's type; never floating point */
    public static int bucket(List<@Nullable Object> values, int buckets) {
        long hash = 0;
        for (Object value : values) {
            hash = (hash + Math.floorMod(number(value), MODULUS)) * MULTIPLIER % MODULUS;
        }
        return (int) ((hash >> DROPPED_BITS) % buckets);
    }

    private static long number(@Nullable Object value) {
        if (value == null) {
            return 0;
        }
        if (value instanceof Long integer) {
            return integer;
        }
        if (value instanceof Boolean truth) {
            return truth ? 1 : 0;
        }
        if (value instanceof LocalDate date) {
            return date.toEpochDay();
        }
        if (value instanceof LocalDateTime time) {
            return ChronoUnit.MICROS.between(EPOCH, time);
        }
        return digest(
                value instanceof BigDecimal decimal ? decimal.unscaledValue().toString() : (String) value);
    }

    /** The first four bytes of the text's MD5, as an unsigned big-endian number. */
    private static long digest(String text) {
        try {
            byte[] md5 = MessageDigest.getInstance("MD5").digest(text.getBytes(StandardCharsets.UTF_8));
            return Integer.toUnsignedLong(ByteBuffer.wrap(md5).getInt());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has MD5", e);
        }
    }
}
