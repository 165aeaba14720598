package io.tagus.fe.catalog.property;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Node;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads an allocation from {@code replication_allocation} or {@code replication_num}. */
public final class AllocationProperty {
    public static final String ALLOCATION = "replication_allocation";
    public static final String NUM = "replication_num";
    public static final List<String> KEYS = List.of(ALLOCATION, NUM);

    private static final Pattern ENTRY = Pattern.compile("tag\\.location\\.([^:]*):(\\d{1,9})");

    private AllocationProperty() {}

    /** Removes both keys from the properties, and gives the allocation that they name. */
    public static Optional<Allocation> take(Map<String, String> properties) {
        return take(properties, "");
    }

    /** The same for keys with a prefix, such as {@code default.replication_num}. */
    public static Optional<Allocation> take(Map<String, String> properties, String prefix) {
        String allocation = properties.remove(prefix + ALLOCATION);
        String num = properties.remove(prefix + NUM);
        if (allocation != null && num != null) {
            throw ErrorCode.INVALID.error(
                    "Invalid replication allocation: give %s or %s, not both", prefix + ALLOCATION, prefix + NUM);
        }
        if (num != null) {
            long replicas = PropertyValues.number(prefix + NUM, num);
            return Optional.of(Allocation.of(
                    Node.DEFAULT_GROUP, (int) Math.max(0, Math.min(replicas, Integer.MAX_VALUE))));
        }
        return Optional.ofNullable(allocation).map(AllocationProperty::parse);
    }

    /** The counts of a repeated group add up, and a group with no replicas is left out. */
    public static Allocation parse(String text) {
        SortedMap<String, Integer> replicas = new TreeMap<>();
        long total = 0;
        for (String entry : text.replaceAll("\\s", "").split(",", -1)) {
            Matcher parts = ENTRY.matcher(entry);
            if (!parts.matches()) {
                throw invalid(text);
            }
            String group = Names.checkGroup(parts.group(1));
            int count = Integer.parseInt(parts.group(2));
            total += count;
            if (total > Integer.MAX_VALUE) {
                throw invalid(text);
            }
            if (count > 0) {
                replicas.merge(group, count, Integer::sum);
            }
        }
        return new Allocation(replicas);
    }

    private static TagusException invalid(String text) {
        return ErrorCode.INVALID.error(
                "Invalid replication allocation '%s'. Write it as \"tag.location.a: 2, tag.location.b: 1\".", text);
    }
}
