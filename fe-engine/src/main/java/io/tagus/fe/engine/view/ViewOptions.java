package io.tagus.fe.engine.view;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.property.PropertyValues;
import io.tagus.fe.planner.view.DateUnit;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The properties that are a view's own, not its storage's.
 *
 * @param excluded table names, with or without their database
 * @param windows by such a name, how many of the table's last partitions a delta reads
 * @param syncLimit how many units of time the view keeps partitions for, the present one included; 0 for all
 * @param batch how many partitions one query rebuilds
 */
public record ViewOptions(
        List<String> excluded, Map<String, Integer> windows, int syncLimit, DateUnit syncUnit, int batch) {
    public static final String EXCLUDED = "excluded_trigger_tables";
    public static final String WINDOWS = "ivm_partition_window_limit";
    public static final String SYNC_LIMIT = "partition_sync_limit";
    private static final String SYNC_UNIT = "partition_sync_time_unit";
    private static final String BATCH = "refresh_partition_num";
    private static final String TOP_K = "ivm_minmax_top_k";
    private static final String FULL_KEYS = "ivm_use_full_keys";
    private static final String WORKLOAD_GROUP = "workload_group";

    /** These tune state that Tagus does not keep, so they have no effect. */
    public static final Set<String> FIXED = Set.of(TOP_K, FULL_KEYS);

    public static final Set<String> KEYS =
            Set.of(EXCLUDED, WINDOWS, SYNC_LIMIT, SYNC_UNIT, BATCH, TOP_K, FULL_KEYS, WORKLOAD_GROUP);

    public static ViewOptions of(Map<String, String> properties) {
        number(TOP_K, properties.getOrDefault(TOP_K, "0"), 0);
        PropertyValues.flag(FULL_KEYS, properties.getOrDefault(FULL_KEYS, "false"));
        String group = properties.getOrDefault(WORKLOAD_GROUP, "normal");
        if (!group.equals("normal")) {
            throw ErrorCode.UNSUPPORTED.error(
                    "Workload group '%s' does not exist: the only one is 'normal'. "
                            + "A refresh runs in the resource groups of the view's creator.",
                    group);
        }
        String unit = properties.getOrDefault(SYNC_UNIT, "DAY").strip().toUpperCase(Locale.ROOT);
        if (!List.of("YEAR", "MONTH", "DAY").contains(unit)) {
            throw ErrorCode.INVALID.error("Property %s must be YEAR, MONTH or DAY, not '%s'", SYNC_UNIT, unit);
        }
        return new ViewOptions(
                items(properties.getOrDefault(EXCLUDED, "")),
                windows(properties.getOrDefault(WINDOWS, "")),
                properties.containsKey(SYNC_LIMIT) ? number(SYNC_LIMIT, properties.get(SYNC_LIMIT), 1) : 0,
                DateUnit.of(unit),
                properties.containsKey(BATCH) ? number(BATCH, properties.get(BATCH), 1) : Integer.MAX_VALUE);
    }

    public boolean excludes(CatalogState state, Table table) {
        return excluded.stream().anyMatch(name -> names(name, state, table));
    }

    /** How many of a table's last partitions a delta reads. */
    public int window(CatalogState state, Table table) {
        return windows.entrySet().stream()
                .filter(entry -> names(entry.getKey(), state, table))
                .mapToInt(Map.Entry::getValue)
                .min()
                .orElse(Integer.MAX_VALUE);
    }

    /** The view keeps no partition that ends by this time. */
    public LocalDateTime cutoff(LocalDateTime now) {
        // Further back than the first DATE, and still a time that Java can hold.
        long units = Math.min(syncLimit - 1, 10_000_000);
        return syncLimit == 0 ? LocalDateTime.MIN : syncUnit.plus(syncUnit.floor(now), -units);
    }

    /** Whether a name in a property stands for a table. */
    public static boolean names(String name, CatalogState state, Table table) {
        String qualified = state.databaseOf(table).name() + "." + table.name();
        return name.equals(table.name()) || name.equals(qualified) || name.equals("internal." + qualified);
    }

    private static Map<String, Integer> windows(String text) {
        Map<String, Integer> windows = new TreeMap<>();
        for (String item : items(text)) {
            int colon = item.lastIndexOf(':');
            if (colon < 1
                    || windows.put(item.substring(0, colon).strip(), number(WINDOWS, item.substring(colon + 1), 1))
                            != null) {
                throw ErrorCode.INVALID.error(
                        "Invalid %s '%s'. Name each table once, as in \"t1:7,t2:1\".", WINDOWS, text);
            }
        }
        return windows;
    }

    private static List<String> items(String text) {
        return Arrays.stream(text.replace("`", "").split(","))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    private static int number(String key, String text, int least) {
        long number = PropertyValues.number(key, text);
        if (number < least) {
            throw ErrorCode.INVALID.error("Property %s must be %s or more, not %s", key, least, text);
        }
        return (int) Math.min(number, Integer.MAX_VALUE);
    }
}
