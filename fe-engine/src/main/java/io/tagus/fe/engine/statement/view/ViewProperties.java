package io.tagus.fe.engine.statement.view;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.property.ChangelogProperties;
import io.tagus.fe.catalog.property.PropertyValues;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The properties of a new materialized view: those that it keeps itself, and those that its storage is created with. */
record ViewProperties(Map<String, String> own, Map<String, String> storage) {
    /** It bounds state that Tagus does not keep, so it has no effect. */
    private static final String TOP_K = "ivm_minmax_top_k";

    private static final Set<String> REFUSED = Set.of(
            "async_mv.query_rewrite.consistency_relaxed_tables",
            "enable_nondeterministic_function",
            "excluded_trigger_tables",
            "grace_period",
            "ivm_partition_window_limit",
            "ivm_use_full_keys",
            "partition_date_format",
            "partition_sync_limit",
            "partition_sync_time_unit",
            "refresh_partition_num",
            "use_for_rewrite",
            "workload_group");

    static ViewProperties of(Map<String, String> given) {
        Map<String, String> own = new TreeMap<>();
        Map<String, String> storage = new TreeMap<>();
        given.forEach((key, value) -> {
            boolean changelogOff = key.equals(ChangelogProperties.ENABLE) && !PropertyValues.flag(key, value);
            if (REFUSED.contains(key) || (ChangelogProperties.KEYS.contains(key) && !changelogOff)) {
                throw ErrorCode.UNSUPPORTED.error(
                        "Property %s is not supported on a materialized view. Leave it out.", key);
            }
            if (key.equals(TOP_K) && PropertyValues.number(key, value) < 0) {
                throw ErrorCode.INVALID.error("Property %s must be 0 or more, not %s", key, value);
            }
            (key.equals(TOP_K) ? own : storage).put(key, value);
        });
        // Or the storage would take its database's default.
        storage.put(ChangelogProperties.ENABLE, "false");
        return new ViewProperties(own, storage);
    }
}
