package io.tagus.fe.parser;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds where a password or key may begin. It reads characters, not tokens, and hides all that follows: a statement with
 * a misspelt word or a stray quote gives no sure sign of where its secret ends.
 */
final class Secrets {
    private static final String NAME = "(?:'[^']*+'|\"[^\"]*+\"|`[^`]*+`|[\\w.%$]++)";
    private static final String GAP = "(?:\\s++|/\\*.{0,200}?\\*/|(?:--|#)[^\\n]{0,200}+\\n){0,20}+";

    private static final Pattern LEAD_IN = Pattern.compile(
            String.join(
                    "|",
                    "\\bIDENT\\w*+" + GAP + "(?:BY|WITH|VIA)\\b",
                    "\\bIDENTIFIED(?=\\s++(?:AS\\s*+)?['\"])",
                    "\\bSET" + GAP + "PASSW\\w*+(?:\\s++FOR\\s*+" + NAME + "(?:@" + NAME + ")?+)?+",
                    "\\bPASSWORD(?=\\s*+\\()",
                    // Whatever follows the account, if it is none of the clauses that may.
                    "\\b(?:CREATE|ALTER)" + GAP + "USER" + GAP + "(?:IF\\s++(?:NOT\\s++)?EXISTS\\s*+)?+" + NAME + "(?:@"
                            + NAME + ")?+(?!\\s*+(?:;|\\z|IDENTIFIED\\s++BY\\b|DEFAULT\\s++ROLE\\b))",
                    "\\bCREATE" + GAP + "(?:READ" + GAP + "ONLY" + GAP + ")?+REPOSITORY" + GAP + NAME
                            + "(?!\\s++WITH\\s++LOCAL\\b)",
                    "\\b(?:CREATE|ALTER)" + GAP + "RESOURCE\\b" + GAP + "(?:IF\\s++NOT\\s++EXISTS\\s*+)?+" + NAME,
                    // A setting's name needs no quotes.
                    "\\bCONFIG(?=\\s*+\\([^)]{0,2000}?(?:password|token|secret_key|access_key)`?+\\s*+[=:])",
                    "\\bsc://",
                    "(?:password|secret|token|secret_key|access_key)['\"]\\s*+[=:]"),
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    /** Every lead-in holds one of these. Looking for them first spares a large INSERT the pattern. */
    private static final List<String> SIGNS =
            List.of("ident", "passw", "user", "secret", "token", "access_key", "repository", "resource", "sc://");

    private Secrets() {}

    /** The index of the first character to hide; the text's length if there is none. */
    static int start(String text) {
        if (SIGNS.stream().noneMatch(text.toLowerCase(Locale.ROOT)::contains)) {
            return text.length();
        }
        Matcher leadIn = LEAD_IN.matcher(text);
        return leadIn.find() ? leadIn.end() : text.length();
    }
}
