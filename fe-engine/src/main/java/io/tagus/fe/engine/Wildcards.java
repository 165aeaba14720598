package io.tagus.fe.engine;

/** Patterns in which {@code %} is any text and {@code _} any character, matched in any letter case. */
final class Wildcards {
    private Wildcards() {}

    /** Backs up only to the latest {@code %}, so no pattern takes more than length times length steps. */
    static boolean matches(String pattern, String text) {
        int inPattern = 0;
        int afterPercent = -1;
        int retryAt = 0;
        int inText = 0;
        while (inText < text.length()) {
            if (pattern.startsWith("%", inPattern)) {
                afterPercent = ++inPattern;
                retryAt = inText;
            } else if (pattern.startsWith("_", inPattern) || pattern.regionMatches(true, inPattern, text, inText, 1)) {
                inPattern++;
                inText++;
            } else if (afterPercent >= 0) {
                inPattern = afterPercent;
                inText = ++retryAt;
            } else {
                return false;
            }
        }
        return pattern.substring(inPattern).chars().allMatch(c -> c == '%');
    }
}
