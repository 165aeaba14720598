package io.tagus.fe.planner.function;

import static io.tagus.fe.planner.function.Parameter.ANY;
import static io.tagus.fe.planner.function.Parameter.INTEGER;
import static io.tagus.fe.planner.function.Parameter.TEXT;
import static io.tagus.fe.planner.function.Signature.repeating;
import static io.tagus.fe.planner.function.Signature.takes;

import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.calcite.rex.RexNode;

/** Digests, and other ways to write text and numbers. */
final class EncodingFunctions {
    private static final String DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    private static final String TWO_TO_63 = "9223372036854775808";
    private static final String TWO_TO_64 = "18446744073709551616";
    private static final ColumnType UNSIGNED = ColumnType.decimal(20, 0);
    private static final long CRC_POLYNOMIAL = 0xEDB88320L;

    private EncodingFunctions() {}

    static void define(Definitions table) {
        table.add("HEX", takes(ANY), call -> {
                    Parameter read = call.type(0).kind().isNumber() ? INTEGER : TEXT;
                    return call.as("hex($1)", call.textType(), read.convert(call.expressions(), call.argument(0)));
                })
                .means("x", "An integer, or the bytes of text, in hexadecimal");
        table.addText("UNHEX", takes(TEXT), "try(decode(unhex($1)))")
                .means("s", "The text with these hexadecimal bytes");
        table.addText("BIN", takes(INTEGER), "bin($1)").means("n", "The 64 bits of n in base 2");
        table.add(
                        "OCT",
                        takes(INTEGER),
                        call -> inBase(
                                call, call.as("(CAST($1 AS HUGEINT) + " + TWO_TO_64 + ") % " + TWO_TO_64, UNSIGNED), 8))
                .means("n", "The 64 bits of n in base 8");
        table.add("CONV", takes(TEXT, INTEGER, INTEGER), EncodingFunctions::convert)
                .means(
                        "s, from*, to*",
                        "A 64-bit number in another base, from 2 to 36. A negative base means that the number is signed");
        table.add("CHAR", repeating(1, INTEGER), EncodingFunctions::characters)
                .means("n, ...", "The text with these bytes. NULLs are skipped");
        table.add("ORD", takes(TEXT), ColumnType.BIGINT, "CAST('0x0' || hex(left($1, 1)) AS BIGINT)")
                .means("s", "The bytes of the first character, as one number");
        table.addText("TO_BASE64", takes(TEXT), "to_base64(encode($1))").means("s", "Base64, in one line");
        table.addText("FROM_BASE64", takes(TEXT), "try(decode(from_base64($1)))")
                .means("s", "The text that Base64 stands for");
        table.add("CRC32", takes(TEXT), ColumnType.BIGINT, crc32()).means("s", "The CRC-32 checksum");
        table.add("MD5", takes(TEXT), ColumnType.varchar(32), "md5($1)").means("s", "The MD5 digest, in hexadecimal");
        table.add(
                        "MD5SUM",
                        repeating(1, TEXT),
                        call -> call.as(
                                "md5(" + TextFunctions.placeholders(1, call.size(), " || ") + ")",
                                ColumnType.varchar(32)))
                .means("s, ...", "The MD5 digest of the arguments, joined");
        table.add("SHA1 SHA", takes(TEXT), ColumnType.varchar(40), "sha1($1)").means("s", "The SHA-1 digest");
        table.add("SHA2", takes(TEXT, INTEGER), call -> {
                    if (call.constant(1) instanceof Long bits && bits != 256) {
                        throw ErrorCode.UNSUPPORTED.error("SHA2 of %s bits is not supported; use 256", bits);
                    }
                    return call.as("CASE WHEN $2 IS NOT NULL THEN sha256($1) END", ColumnType.varchar(64));
                })
                .means("s, 256", "The SHA-256 digest");
        table.addVolatile(
                        "UUID",
                        takes(),
                        call -> call.expressions()
                                .perRow("UUID", "CAST(uuid() AS VARCHAR)", ColumnType.varchar(36), List.of()))
                .means("", "A random UUID");
    }

    /** Each argument gives the bytes of its low 32 bits, without leading zeros. */
    private static RexNode characters(Call call) {
        return call.as("""
                try(decode(unhex(array_to_string(list_transform([$*], \
                lambda code: regexp_replace(printf('%08x', code & 4294967295), '^(00){1,3}', '')) || [''], ''))))""", ColumnType.VARCHAR);
    }

    /** Reads up to the first character that is no digit. A number that is too large becomes the largest. */
    private static RexNode convert(Call call) {
        if (!(call.constant(1) instanceof Long from
                && isBase(from)
                && call.constant(2) instanceof Long to
                && isBase(to))) {
            return call.value(null, ColumnType.VARCHAR);
        }
        int base = Math.abs(from.intValue());
        String negative = "starts_with(ltrim($1), '-')";
        String largest = from > 0 ? TWO_TO_64 + " - 1" : TWO_TO_63 + " - CAST(NOT " + negative + " AS INTEGER)";
        String digits =
                "'0' || regexp_extract(upper(nullif($1, '')), '^ *[+-]?([" + DIGITS.substring(0, base) + "]*)', 1)";
        String magnitude = "list_reduce(list_transform(string_split(" + digits + ", ''), lambda digit: CAST(instr('"
                + DIGITS + "', digit) - 1 AS HUGEINT)), lambda total, digit: least(total * " + base + " + digit, "
                + largest + "))";
        RexNode bits = call.as(
                "(" + TWO_TO_64 + " + CASE WHEN " + negative + " THEN -1 ELSE 1 END * " + magnitude + ") % "
                        + TWO_TO_64,
                UNSIGNED,
                call.argument(0));
        if (to > 0) {
            return inBase(call, bits, to);
        }
        RexNode size = call.as("least($1, " + TWO_TO_64 + " - CAST($1 AS HUGEINT))", UNSIGNED, bits);
        return call.as(
                "CASE WHEN $1 >= " + TWO_TO_63 + " THEN '-' ELSE '' END || $2",
                ColumnType.VARCHAR,
                bits,
                inBase(call, size, -to));
    }

    private static boolean isBase(long base) {
        return base >= -DIGITS.length() && base <= DIGITS.length() && Math.abs(base) >= 2;
    }

    /** The last digit is written apart, because DuckDB takes only 63 bits. */
    private static RexNode inBase(Call call, RexNode unsigned, long base) {
        return call.as("""
                ltrim(to_base(CAST(CAST($1 AS HUGEINT) // %1$s AS BIGINT), %1$s), '0') \
                || to_base(CAST(CAST($1 AS HUGEINT) %% %1$s AS BIGINT), %1$s)""".formatted(base), ColumnType.VARCHAR, unsigned);
    }

    /** DuckDB has none, so this is the usual loop over bytes with a table of remainders. */
    private static String crc32() {
        String remainders = LongStream.range(0, 256)
                .mapToObj(value -> Long.toString(remainder(value)))
                .collect(Collectors.joining(", "));
        return """
                CASE WHEN $1 IS NOT NULL THEN xor(4294967295, list_reduce([4294967295] || \
                list_transform(regexp_extract_all(hex($1), '..'), lambda pair: CAST('0x' || pair AS BIGINT)), \
                lambda crc, octet: xor(crc >> 8, [%s][(xor(crc, octet) & 255) + 1]))) END""".formatted(remainders);
    }

    private static long remainder(long octet) {
        long value = octet;
        for (int bit = 0; bit < Byte.SIZE; bit++) {
            value = (value >> 1) ^ ((value & 1) * CRC_POLYNOMIAL);
        }
        return value;
    }
}
