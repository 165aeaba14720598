package io.tagus.be.node;

import io.tagus.common.settings.Setting;
import java.util.List;

/** The limits of each backend's DuckDB and caches, and of the frontend's small DuckDB. */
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
    public static final Setting<Long> CACHE_SIZE_MB = Setting.number(
            "file_cache_size_mb",
            0,
            0,
            MOST_MEGABYTES,
            "Disk space for the block cache of each search node, and in cloud mode of each backend; 0 for 80% of the free space, or 10% with the data role");
    public static final Setting<Long> HOT_CACHE_SIZE_MB = Setting.number(
            "hot_cache_size_mb",
            4096,
            0,
            MOST_MEGABYTES,
            "Disk space for each backend's native copies of the tables that it scans often; 0 for none");
    public static final Setting<Long> HOT_CACHE_MIN_ROWS = Setting.number(
            "hot_cache_min_rows",
            10_000,
            0,
            Long.MAX_VALUE,
            "A query whose scans all have fewer rows earns its tables no native copy");
    public static final Setting<Long> LOOKUP_CACHE_SIZE_MB = Setting.number(
            "lookup_cache_size_mb",
            1024,
            0,
            MOST_MEGABYTES,
            "Disk space for each backend's paged copies of the files in which it looks up keys often; 0 for none");

    public static final Setting<Long> FRONTEND_MEMORY_LIMIT_MB = Setting.number(
            "frontend_query_memory_limit_mb",
            256,
            16,
            MOST_MEGABYTES,
            "Memory for the queries that read no table, which the frontend runs itself");

    public static final List<Setting<?>> ALL = List.of(
            MEMORY_LIMIT_MB,
            THREADS,
            CACHE_SIZE_MB,
            HOT_CACHE_SIZE_MB,
            HOT_CACHE_MIN_ROWS,
            LOOKUP_CACHE_SIZE_MB,
            FRONTEND_MEMORY_LIMIT_MB);

    private BackendSettings() {}
}
