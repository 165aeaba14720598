package io.tagus.fe.server.wiring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class JobsTest {
    private final AtomicInteger rounds = new AtomicInteger();

    @Test
    void aShorterIntervalEndsTheRestInProgress() {
        AtomicReference<Duration> interval = new AtomicReference<>(Duration.ofDays(1));
        AtomicBoolean resting = new AtomicBoolean();
        try (Jobs jobs = new Jobs()) {
            jobs.every(
                    "count",
                    () -> {
                        Duration current = interval.get();
                        resting.set(true);
                        return current;
                    },
                    rounds::incrementAndGet);
            jobs.start();
            await().untilTrue(resting);
            assertThat(rounds).hasValue(0);

            interval.set(Duration.ZERO);
            await().until(() -> rounds.get() > 0);
        }
    }

    @Test
    void aRoundThatFailsDoesNotEndTheJob() {
        try (Jobs jobs = new Jobs()) {
            jobs.every("shaky", () -> Duration.ZERO, () -> {
                if (rounds.incrementAndGet() == 1) {
                    throw new IllegalStateException("the failure that this test expects");
                }
            });
            jobs.start();
            await().until(() -> rounds.get() > 1);
        }
    }

    @Test
    void closesTheLastAddedFirstAndWaitsForWork() {
        List<String> events = new CopyOnWriteArrayList<>();
        try (Jobs jobs = new Jobs()) {
            jobs.closeOnStop(() -> events.add("catalog closed"));
            jobs.executor("work").execute(() -> {
                await().until(() -> events.contains("port closed"));
                events.add("work done");
            });
            jobs.closeOnStop(() -> events.add("port closed"));
        }
        assertThat(events).containsExactly("port closed", "work done", "catalog closed");
    }
}
