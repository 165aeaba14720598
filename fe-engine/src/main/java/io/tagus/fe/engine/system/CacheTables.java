package io.tagus.fe.engine.system;

import io.tagus.be.api.BackendStatus;
import io.tagus.fe.catalog.Sharing;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.cluster.allocator.model.Pool;
import io.tagus.fe.planner.context.SystemTable;
import java.util.List;
import java.util.function.Predicate;

/** The caches of the live backends, for those who may see the backends. */
record CacheTables(TableDeclarations declarations, Cluster cluster) {
    void register() {
        declarations.add("file_cache", """
                BACKEND_ID:int TOTAL_BYTES:int USED_BYTES:int ACTIVE_BYTES:int EVICTED_BYTES:int FETCHED_BYTES:int
                HIT_COUNT:int MISS_COUNT:int""", this::blockCaches);
        declarations.add("hot_cache", """
                BACKEND_ID:int TOTAL_BYTES:int USED_BYTES:int TABLE_COUNT:int IS_FILLING:int HIT_COUNT:int MISS_COUNT:int
                EVICTION_COUNT:int""", this::hotCaches);
        declarations.add(
                "lookup_cache",
                "BACKEND_ID:int TOTAL_BYTES:int USED_BYTES:int IS_FILLING:int HIT_COUNT:int MISS_COUNT:int",
                this::lookupCaches);
    }

    private void blockCaches(SystemTable.Reader reader, TableDeclarations.Rows rows) {
        for (Node node : asked(reader, node -> Pool.REMOTE.includes(node) || Sharing.isOn(reader.state()))) {
            BackendStatus.Cache cache = cluster.health(node.id()).cache();
            rows.add(
                    node.id(),
                    cache.totalBytes(),
                    cache.usedBytes(),
                    cache.activeBytes(),
                    cache.evictedBytes(),
                    cache.fetchedBytes(),
                    cache.hitCount(),
                    cache.missCount());
        }
    }

    private void hotCaches(SystemTable.Reader reader, TableDeclarations.Rows rows) {
        for (Node node : asked(reader, Pool.LOCAL::includes)) {
            BackendStatus.Hot hot = cluster.health(node.id()).hot();
            rows.add(
                    node.id(),
                    hot.totalBytes(),
                    hot.usedBytes(),
                    (long) hot.tables(),
                    hot.filling() ? 1L : 0L,
                    hot.hitCount(),
                    hot.missCount(),
                    hot.evictions());
        }
    }

    private void lookupCaches(SystemTable.Reader reader, TableDeclarations.Rows rows) {
        for (Node node : asked(reader, Pool.LOCAL::includes)) {
            BackendStatus.Lookups cache = cluster.health(node.id()).lookups();
            rows.add(
                    node.id(),
                    cache.totalBytes(),
                    cache.usedBytes(),
                    cache.filling() ? 1L : 0L,
                    cache.hitCount(),
                    cache.missCount());
        }
    }

    /** They are greeted first, so that their figures include the statement before this one. */
    private List<Node> asked(SystemTable.Reader reader, Predicate<Node> hasCache) {
        if (!reader.access().canSeeNodes()) {
            return List.of();
        }
        List<Node> nodes = reader.state().nodes().stream()
                .filter(node -> hasCache.test(node) && cluster.isAlive(node.id()))
                .toList();
        cluster.greet(nodes);
        return nodes;
    }
}
