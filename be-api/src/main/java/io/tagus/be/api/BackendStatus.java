package io.tagus.be.api;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A backend's answer to a heartbeat.
 *
 * @param damagedFiles the ids of files that some work needed, and found missing or corrupt
 */
public record BackendStatus(
        long startedAtMillis,
        long diskTotalBytes,
        long diskFreeBytes,
        int cpuCores,
        long memoryLimitBytes,
        int runningTasks,
        Counters counters,
        Run run,
        List<String> damagedFiles,
        Cache cache,
        Hot hot,
        Lookups lookups) {

    public BackendStatus(
            long startedAtMillis,
            long diskTotalBytes,
            long diskFreeBytes,
            int cpuCores,
            long memoryLimitBytes,
            int runningTasks,
            Counters counters,
            Run run,
            List<String> damagedFiles,
            Cache cache,
            Hot hot) {
        this(
                startedAtMillis,
                diskTotalBytes,
                diskFreeBytes,
                cpuCores,
                memoryLimitBytes,
                runningTasks,
                counters,
                run,
                damagedFiles,
                cache,
                hot,
                Lookups.NONE);
    }

    public BackendStatus(
            long startedAtMillis,
            long diskTotalBytes,
            long diskFreeBytes,
            int cpuCores,
            long memoryLimitBytes,
            int runningTasks,
            Counters counters,
            Run run,
            List<String> damagedFiles,
            Cache cache) {
        this(
                startedAtMillis,
                diskTotalBytes,
                diskFreeBytes,
                cpuCores,
                memoryLimitBytes,
                runningTasks,
                counters,
                run,
                damagedFiles,
                cache,
                Hot.NONE);
    }

    /** The free disk space that the cache will never take. It does not change as the cache fills. */
    public long roomForReplicas() {
        return Math.max(0, diskFreeBytes - (cache.totalBytes() - cache.usedBytes()));
    }

    /**
     * The block cache. The counts are since the backend started.
     *
     * @param activeBytes the part of the used bytes that running queries hold
     * @param fetchedBytes read from repositories
     * @param hitCount column chunks that a scan needed and found here
     * @param missCount column chunks that had to be fetched
     */
    public record Cache(
            long totalBytes,
            long usedBytes,
            long activeBytes,
            long evictedBytes,
            long fetchedBytes,
            long hitCount,
            long missCount,
            Map<Long, Long> bytesByTablet) {
        public static final Cache NONE = new Cache(0, 0, 0, 0, 0, 0, 0, Map.of());
    }

    /**
     * The hot cache. The counts are since the backend started.
     *
     * @param filling whether it is making, updating or deleting a copy
     * @param hitCount scans that read only a copy
     * @param missCount scans that were large enough for one, and read files too
     */
    public record Hot(
            long totalBytes,
            long usedBytes,
            int tables,
            boolean filling,
            long hitCount,
            long missCount,
            long evictions) {
        public static final Hot NONE = new Hot(0, 0, 0, false, 0, 0, 0);
    }

    /**
     * The lookup cache. The counts are since the backend started.
     *
     * @param hitCount lookups by key that it answered
     * @param missCount those that it left to DuckDB
     */
    public record Lookups(long totalBytes, long usedBytes, boolean filling, long hitCount, long missCount) {
        public static final Lookups NONE = new Lookups(0, 0, false, 0, 0);
    }

    /** What a backend is started to hold: the replicas of tables, or mounted snapshots. */
    public enum Role {
        DATA,
        SEARCH
    }

    /**
     * One run of a backend, from its start to its stop.
     *
     * @param id new at each start
     * @param folderId kept with the files, so an empty or replaced folder has another
     */
    public record Run(String id, String folderId, Set<Role> roles) {}

    /**
     * The work done since the backend started, as it counts it.
     *
     * @param fragments fragments run, those of staged writes included
     * @param filesScanned files that scans were opened over, for any purpose
     * @param filesWritten files written here or fetched from peers
     * @param filesServed files read by peers
     */
    public record Counters(long fragments, long filesScanned, long filesWritten, long filesServed) {}
}
