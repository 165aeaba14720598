package io.tagus.fe.parser;

import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Setting;
import io.tagus.common.settings.Settings;

/**
 * How large a statement may be.
 *
 * @param tokens words, values and signs. Those of a VALUES row that holds only literals count for far less
 * @param levels of operators, calls, joins and subqueries inside one another
 */
public record StatementLimits(long tokens, int levels) {
    public static final Setting<Long> TOKENS = Setting.number(
            "max_statement_tokens",
            0,
            0,
            Integer.MAX_VALUE,
            "The most words, values and signs in a statement; 0 for one to each KB of the heap.");
    public static final Setting<Long> LEVELS = Setting.number(
            "max_statement_depth",
            Nesting.MAX_LEVELS,
            20,
            Nesting.MAX_LEVELS,
            "How deep operators, calls, joins and subqueries may nest.");

    /** For text that has been accepted before. */
    static final StatementLimits LOOSEST = new StatementLimits(Integer.MAX_VALUE, Nesting.MAX_LEVELS);

    /** A token and its share of the trees take some hundreds of bytes. */
    private static final long HEAP_BYTES_OF_A_TOKEN = 1024;

    public static StatementLimits of(Settings settings, long heapBytes) {
        long tokens = settings.get(TOKENS);
        return new StatementLimits(
                tokens == 0 ? heapBytes / HEAP_BYTES_OF_A_TOKEN : tokens,
                settings.get(LEVELS).intValue());
    }

    void checkTokens(long count) {
        if (count > tokens) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "The statement is too large: the limit is %s words, values and signs. Split it, or raise the heap or %s.",
                    tokens, TOKENS.name());
        }
    }
}
