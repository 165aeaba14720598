package io.tagus.fe.engine.write.files;

import io.tagus.common.settings.Setting;
import java.util.List;

/** The settings of writes, compaction and file collection. */
public final class WriteSettings {
    private static final long DAY = 86_400;

    public static final Setting<Long> LEASE = Setting.number(
                    "transaction_idle_timeout_second",
                    3600,
                    1,
                    365 * DAY,
                    "How long a transaction may sit between statements before its writes are discarded")
            .asMutable();
    public static final Setting<Long> TURN_WAIT = Setting.number(
                    "partition_wait_timeout_second",
                    300,
                    1,
                    DAY,
                    "How long a write waits for the writes ahead of it in a partition")
            .asMutable();
    public static final Setting<Long> LABEL_KEEP = Setting.number(
                    "label_keep_max_second", 3 * DAY, 1, 3650 * DAY, "How long the label of a write stays taken")
            .asMutable();
    public static final Setting<Long> COMPACTION_INTERVAL = Setting.number(
                    "compaction_interval_second", 2, 1, DAY, "The pause between rounds of compaction")
            .asMutable();
    public static final Setting<Long> COMPACTION_MIN_FILES = Setting.number(
                    "compaction_min_files", 8, 2, 10_000, "How many mergeable files of a tablet start a compaction")
            .asMutable();
    public static final Setting<Long> MAX_TABLET_FILES = Setting.number(
                    "max_tablet_files",
                    200,
                    2,
                    100_000,
                    "With more files than this in a tablet, a writer compacts it before it is answered")
            .asMutable();
    public static final Setting<Long> COLLECTION_INTERVAL = Setting.number(
                    "file_collection_interval_second", 10, 1, DAY, "The pause between searches for unused files")
            .asMutable();

    public static final Setting<Long> MAX_AUTO_PARTITIONS = Setting.number(
                    "max_auto_partition_num",
                    2000,
                    1,
                    50_000,
                    "The most partitions that writes may bring an AUTO PARTITION table to")
            .asMutable();

    public static final List<Setting<?>> ALL = List.of(
            MAX_AUTO_PARTITIONS,
            LEASE,
            TURN_WAIT,
            LABEL_KEEP,
            COMPACTION_INTERVAL,
            COMPACTION_MIN_FILES,
            MAX_TABLET_FILES,
            COLLECTION_INTERVAL);

    private WriteSettings() {}
}
