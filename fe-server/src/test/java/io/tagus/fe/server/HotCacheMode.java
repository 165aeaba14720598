package io.tagus.fe.server;

import java.util.Optional;

/** The ways in which a test's backends may use their hot caches, however small its tables are. */
public enum HotCacheMode {
    ON(256),
    /** There is room for one copy. */
    EVICTING(1),
    OFF(0);

    private final int megabytes;

    HotCacheMode(int megabytes) {
        this.megabytes = megabytes;
    }

    /** The one that {@code -Dtagus.hotCache} puts in place of each test's own. */
    static Optional<HotCacheMode> forced() {
        return Optional.ofNullable(System.getProperty("tagus.hotCache")).map(HotCacheMode::valueOf);
    }

    public static HotCacheMode forSeed(long seed) {
        return values()[Math.floorMod(seed - 1, values().length)];
    }

    public TestServer.Builder applyTo(TestServer.Builder server) {
        return server.set("hot_cache_min_rows", "0").set("hot_cache_size_mb", Integer.toString(megabytes));
    }
}
