package io.tagus.fe.parser;

import io.tagus.common.ErrorCode;
import io.tagus.fe.parser.grammar.TagusSqlParser.CharacterSetContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.CollationContext;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which character sets and collations a statement may name. All text is UTF-8, and compares by its bytes. */
final class CharacterSets {
    private static final Pattern SAME_BYTES = Pattern.compile("utf8(mb[34])?|ascii|binary", Pattern.CASE_INSENSITIVE);
    private static final Pattern STORABLE = Pattern.compile("utf8(mb[34])?|ascii|latin1", Pattern.CASE_INSENSITIVE);

    private CharacterSets() {}

    /** A cast converts no text, so it may only name UTF-8 or a subset of it. */
    static void checkCast(@Nullable CharacterSetContext clause) {
        if (clause != null) {
            checkCast(Syntax.name(clause.name()));
        }
    }

    static void checkCast(String name) {
        check(SAME_BYTES, name);
    }

    /** A database, table or column may also name a set whose characters UTF-8 holds. */
    static void checkStored(@Nullable CharacterSetContext clause) {
        if (clause != null) {
            check(STORABLE, Syntax.name(clause.name()));
        }
    }

    static boolean comparesBytes(String collation) {
        return collation.toLowerCase(Locale.ROOT).matches("binary|\\w+_bin");
    }

    static boolean comparesOtherwise(@Nullable CollationContext clause) {
        return clause != null && !comparesBytes(Syntax.name(clause.name()));
    }

    private static void check(Pattern accepted, String name) {
        if (!accepted.matcher(name).matches()) {
            throw ErrorCode.UNSUPPORTED.error("Character set '%s' is not supported. Use utf8mb4.", name);
        }
    }
}
