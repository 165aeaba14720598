package io.tagus.fe.cluster.snapshot;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.property.AllocationProperty;
import io.tagus.fe.catalog.property.PropertyValues;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The properties of a RESTORE.
 *
 * @param timestamp the one that the snapshot must have, if given
 * @param allocation the one named, if any
 * @param mount whether the data stays in the repository
 * @param reserveDynamicPartitions whether a new table goes on adding and dropping partitions, restored ones too
 */
public record RestoreOptions(
        @Nullable String timestamp,
        @Nullable Allocation allocation,
        boolean mount,
        boolean reserveReplica,
        boolean reserveColocate,
        boolean reserveDynamicPartitions,
        boolean cleanTables,
        boolean cleanPartitions,
        long timeoutSeconds) {
    private static final String STORAGE_TYPE = "storage_type";
    private static final String RESERVE_REPLICA = "reserve_replica";
    private static final String RESERVE_COLOCATE = "reserve_colocate";
    private static final String CLEAN_TABLES = "clean_tables";
    private static final String CLEAN_PARTITIONS = "clean_partitions";

    /** Every restore is atomic and lets loads go on. */
    private static final List<String> WITHOUT_EFFECT = List.of("atomic_restore", "allow_load");

    public static RestoreOptions of(Map<String, String> given) {
        Map<String, String> properties = new TreeMap<>(given);
        WITHOUT_EFFECT.forEach(key -> PropertyValues.takeFlag(properties, key));
        properties.remove("meta_version");
        RestoreOptions options = new RestoreOptions(
                properties.remove("backup_timestamp"),
                AllocationProperty.take(properties).orElse(null),
                isMount(properties.remove(STORAGE_TYPE)),
                PropertyValues.takeFlag(properties, RESERVE_REPLICA),
                PropertyValues.takeFlag(properties, RESERVE_COLOCATE),
                PropertyValues.takeFlag(properties, "reserve_dynamic_partition_enable"),
                PropertyValues.takeFlag(properties, CLEAN_TABLES),
                PropertyValues.takeFlag(properties, CLEAN_PARTITIONS),
                takeTimeout(properties));
        if (!properties.isEmpty()) {
            throw ErrorCode.INVALID.error(
                    "Unknown restore job properties: %s. docs/snapshots.md lists them.", properties.keySet());
        }
        if (options.mount && (options.reserveColocate || options.cleanTables || options.cleanPartitions)) {
            throw ErrorCode.INVALID.error(
                    "A mount only adds tables. Leave out %s, %s and %s.",
                    RESERVE_COLOCATE, CLEAN_TABLES, CLEAN_PARTITIONS);
        }
        return options;
    }

    /** Removes the {@code timeout} of a backup or a restore, and gives it in seconds. */
    static long takeTimeout(Map<String, String> properties) {
        long seconds =
                PropertyValues.number("timeout", Objects.requireNonNullElse(properties.remove("timeout"), "86400"));
        if (seconds < 1) {
            throw ErrorCode.INVALID.error("Property timeout must be at least 1 second, not %s", seconds);
        }
        return seconds;
    }

    private static boolean isMount(@Nullable String type) {
        return switch (type == null ? "local" : type.strip().toLowerCase(Locale.ROOT)) {
            case "local" -> false;
            case "remote_snapshot" -> true;
            default ->
                throw ErrorCode.INVALID.error(
                        "Property %s must be local or remote_snapshot, not '%s'", STORAGE_TYPE, type);
        };
    }
}
