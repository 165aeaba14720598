package io.tagus.fe.cluster.repair;

import io.tagus.common.settings.Setting;
import java.util.List;

/** The settings of making moves and of checking files. */
public final class RepairSettings {
    static final Setting<Boolean> DISABLED = Setting.flag(
                    "disable_tablet_scheduler", false, "Whether to stop copying and dropping replicas")
            .asMutable();
    static final Setting<Boolean> DROP_DECOMMISSIONED = Setting.flag(
                    "drop_backend_after_decommission",
                    true,
                    "Whether a decommissioned backend is dropped once it is empty")
            .asMutable();
    static final Setting<Long> SCRUB_INTERVAL = Setting.number(
                    "scrub_interval_second",
                    86_400,
                    0,
                    3650L * 86_400,
                    "How often every replica's files are checked against their checksums")
            .asMutable();
    static final Setting<Long> SCRUB_RATE = Setting.number(
                    "scrub_bytes_per_second",
                    16L << 20,
                    0,
                    1L << 40,
                    "How fast each backend reads to check its files against their checksums; 0 pauses it")
            .asMutable();

    public static final List<Setting<?>> ALL = List.of(DISABLED, DROP_DECOMMISSIONED, SCRUB_INTERVAL, SCRUB_RATE);

    private RepairSettings() {}
}
