package io.tagus.fe.catalog.property;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Schema;
import io.tagus.fe.catalog.model.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts a table's properties into those that are only kept, those that are refused by name, and unknown ones. */
public final class TableProperties {
    public static final String MERGE_ON_WRITE = "enable_unique_key_merge_on_write";
    public static final String PAUSE_COMPACTION = "disable_auto_compaction";
    public static final String WITHOUT_KEYS = "enable_duplicate_without_keys_by_default";

    public static final String MIN_LOAD_REPLICAS = "min_load_replica_num";

    private static final int MAJORITY = -1;
    private static final List<String> FLAGS = List.of(MERGE_ON_WRITE, PAUSE_COMPACTION, WITHOUT_KEYS);

    /** Two spellings of one setting, so each replaces the other. */
    private static final List<String> DYNAMIC_ALLOCATION = List.of(
            DynamicSchedule.PREFIX + AllocationProperty.ALLOCATION, DynamicSchedule.PREFIX + AllocationProperty.NUM);

    /** Storage hints that scripts carry. None of them can change an answer. */
    private static final Set<String> NO_EFFECT = Set.of(
            "binlog.enable",
            "binlog.max_bytes",
            "binlog.max_history_nums",
            "binlog.ttl_seconds",
            "bloom_filter_columns",
            "bloom_filter_fpp",
            "compaction_policy",
            "compression",
            "deprecated_variant_enable_flatten_nested",
            "disable_storage_row_cache",
            "enable_mow_light_delete",
            "enable_single_replica_compaction",
            "enable_unique_key_skip_bitmap_column",
            "estimate_partition_size",
            "file_cache_ttl_seconds",
            "group_commit_data_bytes",
            "group_commit_interval_ms",
            "in_memory",
            "inverted_index_storage_format",
            "is_being_synced",
            "light_schema_change",
            "row_store_columns",
            "row_store_page_size",
            "skip_write_index_on_load",
            "storage_cooldown_time",
            "storage_dict_page_size",
            "storage_format",
            "storage_medium",
            "storage_page_size",
            "store_row_column",
            "variant_enable_flatten_nested");

    private static final String NO_EFFECT_PREFIX = "time_series_compaction_";

    /** Features that would change answers or placement, by the start of their keys. */
    private static final List<Refused> REFUSED = List.of(
            new Refused("function_column.", "Setting a sequence column after CREATE TABLE", null),
            new Refused("sequence_mapping.", "More than one sequence column", null),
            new Refused("partition.retention_count", "Partition retention", null),
            new Refused(MIN_LOAD_REPLICAS, "A write quorum for one partition", "-1"),
            new Refused("storage_policy", "A storage policy", ""),
            new Refused("dynamic_partition.storage_policy", "A storage policy", ""),
            new Refused("storage_vault_name", "A storage vault", null),
            new Refused("mutable", "An immutable partition", "true"));

    /** @param harmless the value that leaves the feature off, and is accepted */
    private record Refused(
            String prefix, String feature, @Nullable String harmless) {}

    private TableProperties() {}

    /** Checks all but the allocation and changelog properties, and gives them as the table keeps them. */
    public static Map<String, String> kept(Map<String, String> properties, Schema schema) {
        Map<String, String> kept = new TreeMap<>(properties);
        AllocationProperty.KEYS.forEach(kept::remove);
        ChangelogProperties.KEYS.forEach(kept::remove);
        String minLoad = kept.remove(MIN_LOAD_REPLICAS);
        checkHints(
                kept,
                Stream.concat(FLAGS.stream(), DynamicSchedule.KEYS.stream()).toList());
        if (minLoad != null) {
            kept.put(MIN_LOAD_REPLICAS, Long.toString(PropertyValues.number(MIN_LOAD_REPLICAS, minLoad)));
        }
        for (String flag : FLAGS) {
            kept.computeIfPresent(flag, (key, text) -> Boolean.toString(PropertyValues.flag(key, text)));
        }
        if (!schema.isUnique() && "true".equals(kept.get(MERGE_ON_WRITE))) {
            throw ErrorCode.INVALID.error("Property %s is only for tables with a UNIQUE KEY", MERGE_ON_WRITE);
        }
        return Collections.unmodifiableMap(kept);
    }

    /** How many replicas of a tablet must take a write to a table; empty for a majority. */
    public static OptionalInt minLoadReplicas(Table table) {
        String text = table.properties().get(MIN_LOAD_REPLICAS);
        int replicas = text == null ? MAJORITY : Integer.parseInt(text.strip());
        return replicas == MAJORITY ? OptionalInt.empty() : OptionalInt.of(replicas);
    }

    /** Refuses properties that ask a write to reach no replica, or more than an allocation has. */
    public static void checkMinLoadReplicas(Map<String, String> properties, Allocation allocation) {
        String text = properties.get(MIN_LOAD_REPLICAS);
        long replicas = text == null ? MAJORITY : PropertyValues.number(MIN_LOAD_REPLICAS, text);
        if (replicas != MAJORITY && (replicas < 1 || replicas > allocation.total())) {
            throw ErrorCode.INVALID.error(
                    "Property %s must be from 1 to the table's %s replicas, or -1 for a majority, not %s",
                    MIN_LOAD_REPLICAS, allocation.total(), replicas);
        }
    }

    /** What a table keeps after ALTER TABLE SET. */
    public static Map<String, String> altered(Table table, Map<String, String> changes) {
        if (table.changelog() != null && changes.keySet().stream().anyMatch(key -> key.startsWith("bloom_filter_"))) {
            throw ErrorCode.INVALID.error(
                    "Not allowed to perform current operation on Table With changelog: "
                            + "the bloom filter properties of '%s' are fixed",
                    table.name());
        }
        boolean mergeOnWrite =
                table.schema().isUnique() && !"false".equals(table.properties().get(MERGE_ON_WRITE));
        ChangelogProperties.checkUnchanged(changes, MERGE_ON_WRITE, mergeOnWrite);
        Map<String, String> merged = new TreeMap<>(table.properties());
        if (DYNAMIC_ALLOCATION.stream().anyMatch(changes::containsKey)) {
            DYNAMIC_ALLOCATION.forEach(merged::remove);
        }
        merged.putAll(kept(changes, table.schema()));
        return Collections.unmodifiableMap(merged);
    }

    /** Refuses all but the properties with no effect. */
    public static void checkHints(Map<String, String> properties) {
        checkHints(properties, List.of());
    }

    private static void checkHints(Map<String, String> properties, List<String> alsoKnown) {
        ChangelogProperties.refuseBinlogFormat(properties);
        List<String> unknown = new ArrayList<>();
        properties.forEach((key, value) -> {
            Optional<Refused> refused = REFUSED.stream()
                    .filter(candidate -> key.startsWith(candidate.prefix()))
                    .findFirst();
            if (refused.isPresent()
                    && !value.strip().equalsIgnoreCase(refused.get().harmless())) {
                throw ErrorCode.UNSUPPORTED.error(
                        "%s is not supported. Leave out the property %s.",
                        refused.get().feature(), key);
            }
            if (refused.isEmpty()
                    && !NO_EFFECT.contains(key)
                    && !key.startsWith(NO_EFFECT_PREFIX)
                    && !alsoKnown.contains(key)) {
                unknown.add(key);
            }
        });
        PropertyValues.refuseUnknown(unknown, "docs/tables.md lists the properties of tables and partitions.");
    }
}
