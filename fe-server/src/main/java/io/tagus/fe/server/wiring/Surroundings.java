package io.tagus.fe.server.wiring;

import io.tagus.be.api.Backend;
import io.tagus.fe.catalog.CatalogStore;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;

/**
 * What a server takes from outside its own code, and where a test steps in.
 *
 * @param random safe to share between threads
 * @param backends wraps an embedded backend, given the name of its folder
 * @param runsJobs false to run periodic work only through {@link Jobs#runNow}
 */
public record Surroundings(
        Clock clock,
        RandomGenerator random,
        UnaryOperator<CatalogStore> store,
        BiFunction<String, Backend, Backend> backends,
        boolean runsJobs) {

    @SuppressWarnings("JavaTimeDefaultTimeZone") // It is the server's system_time_zone.
    public static Surroundings real() {
        return new Surroundings(
                Clock.systemDefaultZone(), new SecureRandom(), store -> store, (name, backend) -> backend, true);
    }
}
