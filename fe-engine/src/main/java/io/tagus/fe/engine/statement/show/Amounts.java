package io.tagus.fe.engine.statement.show;

import java.util.List;
import java.util.Locale;

/** Writes sizes and shares for people to read. */
public final class Amounts {
    private static final List<String> UNITS = List.of("B", "KB", "MB", "GB", "TB", "PB");
    private static final int STEP = 1024;

    private Amounts() {}

    public static String bytes(long bytes) {
        double amount = (double) bytes;
        int unit = 0;
        while (amount >= STEP && unit < UNITS.size() - 1) {
            amount /= STEP;
            unit++;
        }
        return String.format(Locale.ROOT, "%.3f %s", amount, UNITS.get(unit));
    }

    public static String percent(long part, long whole) {
        return String.format(Locale.ROOT, "%.2f %%", whole == 0 ? 0 : 100.0 * part / whole);
    }

    /** One mark for each per cent. */
    static String bar(long part, long whole) {
        return ">".repeat(whole == 0 ? 0 : (int) (100.0 * part / whole));
    }
}
