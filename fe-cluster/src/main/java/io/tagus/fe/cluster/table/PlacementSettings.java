package io.tagus.fe.cluster.table;

import io.tagus.common.settings.Setting;
import io.tagus.fe.catalog.property.AllocationProperty;
import java.util.List;

/** The settings that decide how many tablets and replicas there may be, and where. */
public final class PlacementSettings {
    static final Setting<Long> MAX_TABLETS = Setting.number(
                    "max_tablets_per_table", 50_000, 1, 1_000_000, "The most tablets in all partitions of one table")
            .asMutable();
    static final Setting<Long> MIN_REPLICAS = Setting.number(
                    "min_replication_num_per_tablet", 1, 1, Short.MAX_VALUE, "The fewest replicas in an allocation")
            .asMutable();
    static final Setting<Long> MAX_REPLICAS = Setting.number(
                    "max_replication_num_per_tablet",
                    Short.MAX_VALUE,
                    1,
                    Short.MAX_VALUE,
                    "The most replicas in an allocation")
            .asMutable();
    static final Setting<String> FORCED_ALLOCATION = new Setting<>(
            "force_olap_table_replication_allocation",
            String.class,
            "",
            text -> text.isBlank() ? "" : AllocationProperty.parse(text).toString(),
            true,
            false,
            "If set, the allocation of every new table and partition, whatever its properties say");
    static final Setting<Long> HIGH_WATERMARK = Setting.number(
                    "storage_high_watermark_usage_percent",
                    85,
                    0,
                    100,
                    "A backend whose disk is fuller takes a new replica only if no other can")
            .asMutable();
    static final Setting<Long> FLOOD_PERCENT = Setting.number(
                    "storage_flood_stage_usage_percent",
                    95,
                    0,
                    100,
                    "A backend whose disk is fuller, and short of storage_flood_stage_left_capacity_bytes, "
                            + "takes no new replica")
            .asMutable();
    static final Setting<Long> FLOOD_FREE_BYTES = Setting.number(
                    "storage_flood_stage_left_capacity_bytes",
                    1L << 30,
                    0,
                    Long.MAX_VALUE,
                    "The free bytes under which storage_flood_stage_usage_percent applies")
            .asMutable();

    public static final List<Setting<?>> ALL = List.of(
            MAX_TABLETS,
            MIN_REPLICAS,
            MAX_REPLICAS,
            FORCED_ALLOCATION,
            HIGH_WATERMARK,
            FLOOD_PERCENT,
            FLOOD_FREE_BYTES);

    private PlacementSettings() {}
}
