package io.tagus.fe.engine.session;

import io.tagus.common.settings.Setting;
import io.tagus.common.settings.Settings;
import java.util.List;

/** The settings that give the limits among the system variables their first values. */
public final class SessionLimits {
    private static final long YEAR_SECONDS = 365L * 24 * 3600;

    /** A statement is copied several times on its way from the socket to the parser. */
    private static final long PACKETS_TO_THE_HEAP = 12;

    private static final long SMALLEST_PACKET = 1 << 20;

    private static final Setting<Long> PACKET = Setting.number(
            "max_allowed_packet",
            0,
            0,
            1 << 30,
            "The most bytes in a statement or other MySQL packet, from 1 MiB; 0 for 64 MiB, or a twelfth of the heap if that is less.");
    private static final Setting<Long> IDLE = Setting.number(
            "wait_timeout_second",
            (Long) SystemVariables.WAIT_TIMEOUT.defaultValue(),
            1,
            YEAR_SECONDS,
            "How long a connection may be idle, unless it sets wait_timeout.");
    private static final Setting<Long> QUERY = Setting.number(
            "query_timeout_second",
            (Long) SystemVariables.QUERY_TIMEOUT.defaultValue(),
            0,
            YEAR_SECONDS,
            "How long a statement that only reads may run, unless its session sets query_timeout; 0 for no limit.");

    public static final List<Setting<?>> SETTINGS = List.of(PACKET, IDLE, QUERY);

    private SessionLimits() {}

    public static void apply(Settings settings, long heapBytes, Variables globals) {
        long packet = settings.get(PACKET) == 0
                ? Math.min(SystemVariables.MAX_PACKET_BYTES, heapBytes / PACKETS_TO_THE_HEAP)
                : settings.get(PACKET);
        globals.startWith(SystemVariables.MAX_ALLOWED_PACKET, Math.max(SMALLEST_PACKET, packet));
        globals.startWith(SystemVariables.WAIT_TIMEOUT, settings.get(IDLE));
        globals.startWith(SystemVariables.QUERY_TIMEOUT, settings.get(QUERY));
    }
}
