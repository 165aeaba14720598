package io.tagus.common;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;

/** Finds the name that a misspelt one may have meant. */
public final class Spelling {
    private static final int MOST_EDITS = 3;
    private static final int LETTERS_PER_EDIT = 3;

    private Spelling() {}

    /**
     * The end of an error message: {@code ". Did you mean 'x'?"}, or nothing if no name is near.
     *
     * @param names only those that the user may know of
     */
    public static String hint(String written, Collection<String> names) {
        int most = Math.min(MOST_EDITS, written.length() / LETTERS_PER_EDIT);
        return names.stream()
                .filter(name -> Math.abs(name.length() - written.length()) <= most && !name.equals(written))
                .filter(name -> edits(written, name) <= most)
                .min(Comparator.comparingInt((String name) -> edits(written, name))
                        .thenComparing(Comparator.naturalOrder()))
                .map(name -> ". Did you mean '" + name + "'?")
                .orElse("");
    }

    /** An edit adds, drops or changes a letter, or swaps two neighbours. Letter case is free. */
    private static int edits(String from, String to) {
        char[] a = from.toLowerCase(Locale.ROOT).toCharArray();
        char[] b = to.toLowerCase(Locale.ROOT).toCharArray();
        int[] older = new int[b.length + 1];
        int[] last = older;
        for (int i = 0; i <= a.length; i++) {
            int[] row = new int[b.length + 1];
            for (int j = 0; j <= b.length; j++) {
                row[j] = i == 0 || j == 0
                        ? i + j
                        : Math.min(Math.min(last[j], row[j - 1]) + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1));
                if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                    row[j] = Math.min(row[j], older[j - 2] + 1);
                }
            }
            older = last;
            last = row;
        }
        return last[b.length];
    }
}
