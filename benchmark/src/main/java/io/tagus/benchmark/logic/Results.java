package io.tagus.benchmark.logic;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a result as the scripts do. */
final class Results {
    private static final Pattern HASHED = Pattern.compile("\\d+ values hashing to \\p{XDigit}+");

    private Results() {}

    /** In the form of the query's expected lines. */
    static List<String> of(ResultSet result, Step.Query query) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        int width = result.getMetaData().getColumnCount();
        while (result.next()) {
            List<String> row = new ArrayList<>();
            for (int i = 0; i < width; i++) {
                row.add(text(
                        result.getString(i + 1),
                        i < query.types().length() ? query.types().charAt(i) : 'T'));
            }
            rows.add(row);
        }
        if (query.sorting().equals("rowsort")) {
            rows.sort((a, b) -> Arrays.compare(a.toArray(String[]::new), b.toArray(String[]::new)));
        }
        Stream<String> all = rows.stream().flatMap(List::stream);
        List<String> values = (query.sorting().equals("valuesort") ? all.sorted() : all).toList();
        boolean hashed = query.expected().size() == 1
                && HASHED.matcher(query.expected().get(0)).matches();
        return hashed ? List.of(values.size() + " values hashing to " + hash(values)) : values;
    }

    private static String text(@Nullable String value, char type) {
        if (value == null) {
            return "NULL";
        }
        if (type == 'T') {
            return value.isEmpty() ? "(empty)" : value;
        }
        try {
            return new BigDecimal(value)
                    .setScale(type == 'I' ? 0 : 3, type == 'I' ? RoundingMode.DOWN : RoundingMode.HALF_EVEN)
                    .toPlainString();
        } catch (NumberFormatException e) {
            // As C's atoi reads text.
            return text("0", type);
        }
    }

    private static String hash(List<String> values) {
        try {
            MessageDigest md5 = MessageDigest.getInstance("MD5");
            values.forEach(value -> md5.update((value + "\n").getBytes(StandardCharsets.UTF_8)));
            return HexFormat.of().formatHex(md5.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has MD5", e);
        }
    }
}
