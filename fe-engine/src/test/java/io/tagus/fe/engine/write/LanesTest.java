package io.tagus.fe.engine.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class LanesTest {
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @AfterEach
    void stop() {
        threads.shutdownNow();
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void worksOnSeveralAtOnceAndKeepsTheirOrder() {
        Phaser three = new Phaser(3);

        List<Integer> results = new Lanes(threads, 3).map(List.of(1, 2, 3, 4, 5, 6), item -> {
            three.arriveAndAwaitAdvance();
            return item * 10;
        });

        assertThat(results).containsExactly(10, 20, 30, 40, 50, 60);
    }

    @Test
    void aFailureComesOutAsItIsAndStopsTheRest() {
        RuntimeException failure = new IllegalStateException();
        List<Integer> begun = new ArrayList<>();

        assertThatThrownBy(() -> new Lanes(Runnable::run, 3).map(List.of(1, 2, 3), item -> {
                    begun.add(item);
                    throw failure;
                }))
                .isSameAs(failure);
        assertThat(begun).containsExactly(1);
    }

    @Test
    void theCallerDoesAllOnceThePoolHasStopped() {
        threads.shutdown();

        assertThat(new Lanes(threads, 3).map(List.of(1, 2, 3), item -> -item)).containsExactly(-1, -2, -3);
    }
}
