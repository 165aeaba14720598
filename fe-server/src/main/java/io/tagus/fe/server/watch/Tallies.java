package io.tagus.fe.server.watch;

import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.MeterRegistry;
import io.tagus.fe.engine.session.Events;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/** Counts logins and statements since the server started. */
public final class Tallies implements Events.Listener {
    private static final List<String> STATES = List.of("FINISHED", "FAILED", "CANCELLED");

    private record Key(boolean changes, String state) {}

    private record Tally(LongAdder count, LongAdder millis) {}

    private final Map<Key, Tally> statements = new LinkedHashMap<>();
    private final LongAdder admitted = new LongAdder();
    private final LongAdder refused = new LongAdder();

    public Tallies() {
        for (boolean changes : List.of(false, true)) {
            STATES.forEach(
                    state -> statements.put(new Key(changes, state), new Tally(new LongAdder(), new LongAdder())));
        }
    }

    @Override
    public void on(Events.Login login) {
        (login.admitted() ? admitted : refused).increment();
    }

    @Override
    public void on(Events.Ended statement) {
        Tally tally = Objects.requireNonNull(statements.get(new Key(statement.changes(), statement.state())));
        tally.count.increment();
        tally.millis.add(statement.millis());
    }

    void bindTo(MeterRegistry registry) {
        registry.counter("tagus.logins", "outcome", "admitted").increment(admitted.doubleValue());
        registry.counter("tagus.logins", "outcome", "refused").increment(refused.doubleValue());
        statements.forEach((key, tally) -> FunctionTimer.builder(
                        "tagus.statements",
                        tally,
                        its -> its.count.sum(),
                        its -> its.millis.doubleValue(),
                        TimeUnit.MILLISECONDS)
                .tags("kind", key.changes ? "change" : "other", "state", key.state.toLowerCase(Locale.ROOT))
                .register(registry));
    }
}
