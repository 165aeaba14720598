package io.tagus.be.api;

/** A backend's answer to a heartbeat. */
public record BackendStatus(
        long startedAtMillis,
        long diskTotalBytes,
        long diskFreeBytes,
        int cpuCores,
        long memoryLimitBytes,
        int runningTasks,
        Counters counters) {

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
