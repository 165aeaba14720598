package io.tagus.fe.engine.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LoginPaceTest {
    private static final String HOST = "127.0.0.1";

    private final AtomicLong nanos = new AtomicLong();
    private final LoginPace pace = new LoginPace(nanos::get);

    @Test
    void guessesOneAfterAnotherWaitLongerAndLonger() {
        List<Long> waits = new ArrayList<>();
        for (int i = 0; i < 10; i++) {
            Duration wait = pace.turn("ana", HOST, false).orElseThrow();
            waits.add(wait.toMillis());
            nanos.addAndGet(wait.toNanos());
        }

        assertThat(waits).containsExactly(0L, 0L, 0L, 100L, 200L, 400L, 800L, 1600L, 3200L, 3200L);
        assertThat(pace.turn("ana", "127.0.0.2", false)).contains(Duration.ZERO);
        assertThat(pace.turn("rui", HOST, false)).contains(Duration.ZERO);
    }

    @Test
    void guessesAtOnceTakeTurnsAndTheRightOneGetsNoQuickerAnswer() {
        IntStream.range(0, 8).forEach(i -> pace.turn("ana", HOST, false));

        assertThat(pace.turn("ana", HOST, true)).contains(Duration.ofMillis(6300));
        assertThat(pace.turn("ana", HOST, true)).isEmpty();
    }

    @Test
    void aLoginOrAQuietSpellEndsTheDelays() {
        for (Runnable end : List.<Runnable>of(
                () -> pace.forgive("ana", HOST),
                () -> nanos.addAndGet(Duration.ofHours(1).toNanos()))) {
            IntStream.range(0, 5).forEach(i -> pace.turn("ana", HOST, false));

            end.run();

            assertThat(pace.turn("ana", HOST, true)).contains(Duration.ZERO);
        }
    }
}
