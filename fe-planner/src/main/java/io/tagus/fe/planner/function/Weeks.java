package io.tagus.fe.planner.function;

/**
 * The eight ways to number the week of the date {@code $1}. In each, a week belongs to the year of its anchor: its
 * first day, or its fourth. Odd modes start weeks on Monday. Modes 2, 3, 6 and 7 count in the anchor's year, and the
 * others in the date's, from 0.
 */
final class Weeks {
    private Weeks() {}

    static String number(int mode) {
        return (mode & 2) == 0 ? "(dayofyear($1) + " + daysToAnchor(mode) + " + 6) // 7" : inAnchorYear(mode);
    }

    static String year(int mode) {
        return "year(" + anchor(mode) + ")";
    }

    static String withYear(int mode) {
        return year(mode) + " * 100 + " + inAnchorYear(mode);
    }

    private static String inAnchorYear(int mode) {
        return "(dayofyear(" + anchor(mode) + ") + 6) // 7";
    }

    private static String anchor(int mode) {
        return "$1 + to_days(CAST(" + daysToAnchor(mode) + " AS INTEGER))";
    }

    private static String daysToAnchor(int mode) {
        int anchorDay = mode == 1 || mode == 3 || mode == 4 || mode == 6 ? 3 : 0;
        return "(" + anchorDay + ((mode & 1) == 1 ? " + 1 - isodow($1))" : " - dayofweek($1))");
    }
}
