package io.tagus.fe.engine.system;

import java.util.Arrays;
import java.util.stream.IntStream;

/** A LIKE pattern for names. Matching takes at most the product of the two lengths, which a regex would not. */
public final class LikePattern {
    private static final int ANY_RUN = -1;
    private static final int ANY_ONE = -2;

    private final int[] symbols;
    private final boolean caseSensitive;

    public LikePattern(String pattern, boolean caseSensitive) {
        this.caseSensitive = caseSensitive;
        int[] written = codePoints(pattern);
        IntStream.Builder read = IntStream.builder();
        int at = 0;
        while (at < written.length) {
            int c = written[at++];
            if (c == '\\' && at < written.length) {
                read.add(written[at++]);
            } else {
                read.add(c == '%' ? ANY_RUN : c == '_' ? ANY_ONE : c);
            }
        }
        this.symbols = read.build().toArray();
    }

    public boolean matches(String text) {
        int[] letters = codePoints(text);
        int letter = 0;
        int symbol = 0;
        // After a mismatch, the last % takes one more letter and matching resumes behind it.
        int resumeSymbol = -1;
        int resumeLetter = 0;
        while (letter < letters.length) {
            if (symbol < symbols.length && symbols[symbol] == ANY_RUN) {
                resumeSymbol = ++symbol;
                resumeLetter = letter;
            } else if (symbol < symbols.length && (symbols[symbol] == ANY_ONE || symbols[symbol] == letters[letter])) {
                symbol++;
                letter++;
            } else if (resumeSymbol >= 0) {
                symbol = resumeSymbol;
                letter = ++resumeLetter;
            } else {
                return false;
            }
        }
        return Arrays.stream(symbols, symbol, symbols.length).allMatch(rest -> rest == ANY_RUN);
    }

    private int[] codePoints(String text) {
        return text.codePoints()
                .map(c -> caseSensitive ? c : Character.toLowerCase(c))
                .toArray();
    }
}
