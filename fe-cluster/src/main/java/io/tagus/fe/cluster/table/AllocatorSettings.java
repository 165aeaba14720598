package io.tagus.fe.cluster.table;

import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Setting;
import io.tagus.common.settings.Settings;
import io.tagus.fe.cluster.allocator.Policy;
import io.tagus.fe.cluster.allocator.decider.DiskLimits;
import java.util.List;
import java.util.stream.Stream;

/** The settings that make up the allocator's policy. All are mutable. */
public final class AllocatorSettings {
    private static final Policy DEFAULTS = Policy.STANDARD;
    private static final long DAY_SECONDS = 86_400;
    private static final String BY_LOAD = "BeLoad";
    private static final String BY_COUNT = "Partition";

    private static final Setting<Long> HIGH_WATERMARK = percent(
            "storage_high_watermark_usage_percent",
            DEFAULTS.disk().highPercent(),
            "A backend whose disk is fuller takes a new replica only if no other can");
    private static final Setting<Long> RELOCATE_PERCENT = percent(
            "storage_relocate_usage_percent",
            DEFAULTS.disk().relocatePercent(),
            "A backend whose disk is fuller gives replicas to those under the high watermark");
    private static final Setting<Long> FLOOD_PERCENT = percent(
            "storage_flood_stage_usage_percent",
            DEFAULTS.disk().floodPercent(),
            "A backend whose disk is fuller, and short of storage_flood_stage_left_capacity_bytes, "
                    + "takes no new replica");
    private static final Setting<Long> FLOOD_FREE_BYTES = Setting.number(
                    "storage_flood_stage_left_capacity_bytes",
                    DEFAULTS.disk().floodFreeBytes(),
                    0,
                    Long.MAX_VALUE,
                    "The free bytes under which storage_flood_stage_usage_percent applies")
            .asMutable();
    private static final Setting<Long> SLOTS = Setting.number(
                    "schedule_slot_num_per_path",
                    DEFAULTS.copiesPerNode(),
                    1,
                    1000,
                    "How many copies a backend receives at once, and how many it sends")
            .asMutable();
    private static final Setting<Long> MOST_ATTEMPTS = Setting.number(
                    "max_replica_copy_attempts",
                    DEFAULTS.mostAttempts(),
                    1,
                    1000,
                    "How many copies of a tablet to one backend may fail in a row")
            .asMutable();
    private static final Setting<Long> REPAIR_DELAY = Setting.number(
                    "tablet_repair_delay_factor_second",
                    DEFAULTS.repairDelayMillis() / 1000,
                    0,
                    365 * DAY_SECONDS,
                    "How long a dead backend is waited for, times 1 to 3 by the tablet's priority")
            .asMutable();
    private static final Setting<Long> COLOCATE_DELAY = Setting.number(
                    "colocate_group_relocate_delay_second",
                    DEFAULTS.colocateDelayMillis() / 1000,
                    0,
                    365 * DAY_SECONDS,
                    "How long a dead backend keeps its colocated buckets")
            .asMutable();
    private static final Setting<Long> MOST_REPAIRS = Setting.number(
                    "max_scheduling_tablets",
                    DEFAULTS.mostRepairs(),
                    1,
                    100_000,
                    "The most copies into one group that a round of repair considers")
            .asMutable();
    private static final Setting<Long> MOST_BALANCING = Setting.number(
                    "max_balancing_tablets",
                    DEFAULTS.balance().mostMoves(),
                    1,
                    100_000,
                    "The most tablets that move for balance at once")
            .asMutable();
    private static final Setting<Boolean> NO_BALANCE = Setting.flag(
                    "disable_balance", false, "Whether to stop moving replicas for balance alone")
            .asMutable();
    private static final Setting<Boolean> NO_COLOCATE_BALANCE = Setting.flag(
                    "disable_colocate_balance", false, "Whether to stop moving colocated buckets for balance alone")
            .asMutable();
    private static final Setting<Double> BYTE_TOLERANCE = fraction(
            "balance_load_score_threshold",
            DEFAULTS.balance().byteTolerance(),
            "By what fraction a backend's bytes may differ from its group's mean before they count");

    private static final Setting<Boolean> SAME_HOST = Setting.flag(
                    "allow_replica_on_same_host",
                    DEFAULTS.sharesHosts(),
                    "Whether to stop keeping a tablet's replicas on different hosts")
            .asMutable();
    private static final Setting<String> REBALANCER = new Setting<>(
            "tablet_rebalancer_type",
            String.class,
            BY_LOAD,
            AllocatorSettings::parseRebalancer,
            true,
            false,
            "BeLoad evens the numbers of replicas and their bytes; Partition evens the numbers alone");
    private static final Setting<Double> HIGH_WATER = fraction(
            "capacity_used_percent_high_water",
            0.75,
            "No effect: bytes weigh the same in balance however full a disk is");
    private static final Setting<Boolean> FORCE_DROP = Setting.flag(
                    "enable_force_drop_redundant_replica",
                    false,
                    "No effect: dropping a replica never waits for transactions")
            .asMutable();

    static final List<Setting<?>> ALL = List.of(
            HIGH_WATERMARK,
            RELOCATE_PERCENT,
            FLOOD_PERCENT,
            FLOOD_FREE_BYTES,
            SLOTS,
            MOST_ATTEMPTS,
            REPAIR_DELAY,
            COLOCATE_DELAY,
            MOST_REPAIRS,
            MOST_BALANCING,
            NO_BALANCE,
            NO_COLOCATE_BALANCE,
            BYTE_TOLERANCE,
            SAME_HOST,
            REBALANCER,
            HIGH_WATER,
            FORCE_DROP);

    private AllocatorSettings() {}

    public static Policy policy(Settings settings) {
        return new Policy(
                new DiskLimits(
                        settings.get(HIGH_WATERMARK),
                        settings.get(RELOCATE_PERCENT),
                        settings.get(FLOOD_PERCENT),
                        settings.get(FLOOD_FREE_BYTES)),
                settings.get(SLOTS).intValue(),
                settings.get(MOST_ATTEMPTS).intValue(),
                settings.get(REPAIR_DELAY) * 1000,
                settings.get(COLOCATE_DELAY) * 1000,
                settings.get(MOST_REPAIRS).intValue(),
                settings.get(SAME_HOST),
                new Policy.Balance(
                        settings.get(NO_BALANCE)
                                ? 0
                                : settings.get(MOST_BALANCING).intValue(),
                        !settings.get(NO_COLOCATE_BALANCE),
                        settings.get(REBALANCER).equals(BY_COUNT) ? Double.MAX_VALUE : settings.get(BYTE_TOLERANCE)));
    }

    private static Setting<Long> percent(String name, long defaultValue, String description) {
        return Setting.number(name, defaultValue, 0, 100, description).asMutable();
    }

    private static String parseRebalancer(String text) {
        return Stream.of(BY_LOAD, BY_COUNT)
                .filter(text.strip()::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID.error(
                        "Setting 'tablet_rebalancer_type' must be %s or %s, not '%s'", BY_LOAD, BY_COUNT, text));
    }

    private static Setting<Double> fraction(String name, double defaultValue, String description) {
        return new Setting<>(
                name, Double.class, defaultValue, text -> parseFraction(name, text), true, false, description);
    }

    private static double parseFraction(String name, String text) {
        if (!text.strip().matches("0?\\.\\d+|0|1(\\.0*)?")) {
            throw ErrorCode.INVALID.error("Setting '%s' must be a number from 0 to 1, not '%s'", name, text);
        }
        return Double.parseDouble(text);
    }
}
