package io.tagus.fe.server.wiring;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.property.Names;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How many embedded nodes start in each resource group, in the order given: {@code default=1,online=2}. */
public record NodeCounts(Map<String, Integer> byGroup) {
    public static final String DEFAULT_BACKENDS = "default=1,online=1,offline=1";
    public static final String DEFAULT_SEARCH_NODES = "default=1";

    private static final int MOST_NODES = 64;
    private static final Pattern ITEM = Pattern.compile("\\s*([^=\\s]+)\\s*=\\s*(\\d{1,6})\\s*");

    /** An empty text means none. */
    public static NodeCounts parse(String text) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        for (String item : text.isBlank() ? new String[0] : text.split(",", -1)) {
            Matcher parts = ITEM.matcher(item);
            if (!parts.matches()) {
                throw ErrorCode.INVALID.error("'%s' is not GROUP=COUNT, such as default=1", item);
            }
            if (counts.put(Names.checkGroup(parts.group(1)), Integer.valueOf(parts.group(2))) != null) {
                throw ErrorCode.INVALID.error("The group '%s' is given twice", parts.group(1));
            }
        }
        if (counts.values().stream().mapToLong(count -> count).sum() > MOST_NODES) {
            throw ErrorCode.LIMIT_EXCEEDED.error("At most %s nodes of a kind can be embedded", MOST_NODES);
        }
        return new NodeCounts(Collections.unmodifiableMap(counts));
    }
}
