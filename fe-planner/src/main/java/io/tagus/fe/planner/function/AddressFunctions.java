package io.tagus.fe.planner.function;

import static io.tagus.fe.planner.function.Parameter.INTEGER;
import static io.tagus.fe.planner.function.Parameter.TEXT;
import static io.tagus.fe.planner.function.Signature.takes;

import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexNode;

/** Functions over URLs and IPv4 addresses. */
final class AddressFunctions {
    private static final String OCTET = "(25[0-5]|2[0-4]\\d|[01]?\\d?\\d)";
    private static final String IS_IPV4 = "regexp_full_match($1, '(" + OCTET + "\\.){3}" + OCTET + "')";
    private static final String SCHEME = "^\\s*[^:/?#]+://";
    private static final String USER = "(?:[^/?#]*@)?";
    private static final String HOST = "(?:\\[[^\\]]*\\]|[^:/?#]*)";

    /** The group of each pattern is that part of a URL. */
    private enum Part {
        PROTOCOL("^\\s*([^:/?#]+)://"),
        AUTHORITY(SCHEME + "([^/?#]*)"),
        USERINFO(SCHEME + "([^/?#]*)@"),
        HOST(SCHEME + USER + "(" + AddressFunctions.HOST + ")"),
        PORT(SCHEME + USER + AddressFunctions.HOST + ":(\\d+)(?:[/?#]|$)"),
        PATH(SCHEME + "[^/?#]*([^?#]*)"),
        FILE(SCHEME + "[^/?#]*([^#]*)"),
        QUERY(SCHEME + "[^?#]*\\?([^#]*)"),
        REF(SCHEME + "[^#]*#(.*)");

        private final String pattern;

        Part(String pattern) {
            this.pattern = pattern;
        }
    }

    private AddressFunctions() {}

    static void define(Definitions table) {
        table.add("PARSE_URL", takes(TEXT, TEXT), AddressFunctions::part)
                .means("url, part*", "One of " + partNames() + "; NULL if the URL has none");
        table.addText("EXTRACT_URL_PARAMETER", takes(TEXT, TEXT), """
                regexp_extract('&' || regexp_extract($1, '^[^?#]*\\?([^#]*)', 1), '&' || regexp_escape($2) || '=([^&]*)', 1)""")
                .means("url, name", "The first value of a query parameter, not decoded; `''` if there is none");
        table.addText(
                        "URL_ENCODE",
                        takes(TEXT),
                        "replace(replace(replace(url_encode($1), '%20', '+'), '%2A', '*'), '~', '%7E')")
                .means("s", "Encodes as an HTML form does: a space becomes `+`");
        table.addText("URL_DECODE", takes(TEXT), "try(url_decode(replace($1, '+', ' ')))")
                .means("s", "The reverse; NULL unless the bytes are UTF-8");
        table.add("IS_IPV4 IS_IPV4_STRING", takes(TEXT), ColumnType.BOOLEAN, IS_IPV4)
                .means("s", "Whether s is four numbers up to 255, with dots between");
        table.add(
                        "INET_ATON IPV4_STRING_TO_NUM_OR_NULL",
                        takes(TEXT),
                        ColumnType.BIGINT,
                        "CASE WHEN " + IS_IPV4
                                + " THEN list_reduce(TRY_CAST(string_split($1, '.') AS BIGINT[]), lambda total, octet: total * 256 + octet) END")
                .means("s", "Such an address as a number; otherwise NULL");
        table.addText("INET_NTOA IPV4_NUM_TO_STRING", takes(INTEGER), """
                CASE WHEN $1 BETWEEN 0 AND 4294967295 \
                THEN printf('%d.%d.%d.%d', $1 >> 24, ($1 >> 16) & 255, ($1 >> 8) & 255, $1 & 255) END""").means("n", "The reverse");
    }

    private static RexNode part(Call call) {
        if (!(call.constant(1) instanceof String name)) {
            return call.value(null, call.textType());
        }
        Part part = Arrays.stream(Part.values())
                .filter(known -> known.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> ErrorCode.WRONG_ARGUMENTS.error(
                        "Incorrect arguments to PARSE_URL: '%s' is none of %s", name, partNames()));
        return call.as(
                "CASE WHEN regexp_matches($1, $2) THEN regexp_extract($1, $2, 1) END",
                call.textType(),
                call.argument(0),
                call.expressions().literal(part.pattern));
    }

    private static String partNames() {
        return Arrays.stream(Part.values()).map(Part::name).collect(Collectors.joining(", "));
    }
}
