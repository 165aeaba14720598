package io.tagus.be.node;

import io.tagus.common.settings.Setting;
import java.util.List;

/** The limits of the DuckDB instances: one in each backend, and a small one in the frontend. */
public final class BackendSettings {
    private static final long MOST_MEGABYTES = 1L << 30;

    public static final Setting<Long> MEMORY_LIMIT_MB = Setting.number(
            "backend_memory_limit_mb",
            2048,
            64,
            MOST_MEGABYTES,
            "Memory that each backend's queries and writes may use, outside the Java heap, before they spill to disk");
    public static final Setting<Long> THREADS = Setting.number(
            "backend_threads", 0, 0, 1024, "Threads with which each backend runs queries; 0 for one on each core");
    public static final Setting<Long> FRONTEND_MEMORY_LIMIT_MB = Setting.number(
            "frontend_query_memory_limit_mb",
            256,
            16,
            MOST_MEGABYTES,
            "Memory for the queries that read no table, which the frontend runs itself");

    public static final List<Setting<?>> ALL = List.of(MEMORY_LIMIT_MB, THREADS, FRONTEND_MEMORY_LIMIT_MB);

    private BackendSettings() {}
}
