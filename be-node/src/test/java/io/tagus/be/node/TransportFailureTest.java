package io.tagus.be.node;

import static io.tagus.be.node.Requests.assertFails;
import static io.tagus.be.node.Requests.row;
import static io.tagus.be.node.Requests.run;
import static io.tagus.be.node.Requests.sql;
import static io.tagus.common.ErrorCode.BACKEND_FAILED;
import static io.tagus.common.type.ColumnType.BIGINT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagus.be.api.Authority;
import io.tagus.be.api.Backend;
import io.tagus.be.api.flight.Chunks;
import io.tagus.be.api.flight.ClusterToken;
import io.tagus.be.api.flight.RemoteBackends;
import io.tagus.be.api.node.BackendAddress;
import io.tagus.be.api.query.BatchStream;
import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.write.StageRequest;
import io.tagus.be.node.flight.BackendServer;
import io.tagus.common.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What only a network does: silence, lost connections, and a reader or writer that outruns the other end. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TransportFailureTest {
    private static final String LOOPBACK = "127.0.0.1";
    private static final ClusterToken TOKEN = new ClusterToken("ours");
    private static final Authority LEADER = new Authority("cluster", 1);
    private static final Duration SHORT = Duration.ofSeconds(1);
    private static final Duration LONG = Duration.ofMinutes(5);
    private static final Fragment ENDLESS = sql("FROM range(1000000000000000)", BIGINT);
    private static final Fragment NEVER_ANSWERS =
            sql("SELECT max(hash(range) % 7) FROM range(1000000000000000)", BIGINT);

    private static TestBackends backends;
    private static BackendNode node;
    private static BackendServer server;

    private final RemoteBackends patient = new RemoteBackends(TOKEN, LONG);
    private final RemoteBackends hasty = new RemoteBackends(TOKEN, SHORT.multipliedBy(2));
    private Relay relay;

    @BeforeAll
    static void start(@TempDir Path folder) {
        backends = new TestBackends(folder, Map.of("backend_threads", "1"));
        node = backends.get(1);
        server = BackendServer.start(node, LOOPBACK, 0, TOKEN, LONG);
        // Loads the classes, which a short patience would not wait for.
        try (RemoteBackends first = new RemoteBackends(TOKEN, LONG)) {
            first.at(address(server)).heartbeat(LEADER);
            run(first.at(address(server)), sql("SELECT 1", BIGINT));
        }
    }

    @BeforeEach
    void connect() throws IOException {
        relay = new Relay(server.port());
    }

    @AfterEach
    void nothingIsLeft() throws IOException {
        relay.close();
        awaitRunning(0);
        await().until(() -> patient.bufferedBytes() + hasty.bufferedBytes() + server.bufferedBytes() == 0);
        patient.close();
        hasty.close();
    }

    @AfterAll
    static void stop() {
        server.close();
        backends.close();
    }

    @Test
    void callsShareOneConnection() {
        for (int i = 0; i < 3; i++) {
            patient.at(relay.address()).listFiles();
            run(patient.at(relay.address()), sql("SELECT 1", BIGINT));
        }

        assertThat(relay.connections()).isEqualTo(1);
    }

    @Test
    void aFrozenBackendFailsEveryKindOfCallAndServesAgainWhenItThaws() {
        Backend backend = hasty.at(relay.address());
        try (BatchStream open = backend.execute("q", ENDLESS)) {
            relay.freeze();

            List<CompletableFuture<String>> failures = Stream.<Runnable>of(
                            () -> exhaust(open),
                            () -> backend.execute("q", ENDLESS),
                            () -> backend.heartbeat(LEADER),
                            () -> backend.stage(neverStages()),
                            () -> backend.upload(Requests.OPERATION, new Zeros()))
                    .map(TransportFailureTest::failing)
                    .toList();

            assertThat(failures)
                    .allSatisfy(failure -> assertThat(failure.join())
                            .startsWith("Backend " + relay.address()
                                    + " is unavailable: it did not answer within 2000 ms"));
        }
        relay.thaw();
        await().ignoreExceptions().until(() -> backend.listFiles().isEmpty());
    }

    @Test
    void cancelDoesNotWaitForAFrozenBackendAndArrivesWhenItThaws() {
        relay.freeze();

        patient.at(relay.address()).cancel("unheard");

        CompletableFuture<?> interrupted =
                inBackground(() -> assertFails(ErrorCode.INTERRUPTED, () -> node.execute("unheard", NEVER_ANSWERS)));
        relay.thaw();
        interrupted.join();
    }

    @Test
    void aBusyBackendIsWaitedForBeyondThePatienceOfBothEnds() {
        try (BackendServer watchful = BackendServer.start(node, LOOPBACK, 0, TOKEN, SHORT)) {
            Backend backend = hasty.at(address(watchful));
            CompletableFuture<?> interrupted = inBackground(
                    () -> assertFails(ErrorCode.INTERRUPTED, () -> backend.execute("long", NEVER_ANSWERS)));
            awaitRunning(1);

            await().during(SHORT.multipliedBy(3)).until(() -> !interrupted.isDone());

            backend.cancel("long");
            interrupted.join();
        }
    }

    @Test
    void aLostConnectionFailsItsCallsAndStopsTheirWorkButNotARetry() throws IOException {
        Backend backend = patient.at(relay.address());
        List<CompletableFuture<String>> failures = List.of(
                failing(() -> backend.execute("q", NEVER_ANSWERS)), failing(() -> backend.stage(neverStages())));
        awaitRunning(2);

        relay.close();

        assertThat(failures)
                .allSatisfy(failure -> assertThat(failure.join()).contains(relay.address() + " is unavailable"));
        awaitRunning(0);
        assertThat(run(patient.at(address(server)), sql("SELECT 1", BIGINT))).containsExactly(row(1L));
    }

    @Test
    void theWorkOfAFrozenCallerIsCancelled() throws IOException {
        try (BackendServer watchful = BackendServer.start(node, LOOPBACK, 0, TOKEN, SHORT);
                Relay silent = new Relay(watchful.port())) {
            CompletableFuture<String> failure =
                    failing(() -> patient.at(silent.address()).execute("q", NEVER_ANSWERS));
            awaitRunning(1);

            silent.freeze();

            awaitRunning(0);
            silent.thaw();
            assertThat(failure.join()).contains("unavailable");
        }
    }

    @Test
    void disconnectFailsTheCallsInFlightWithItsReason() {
        Backend backend = patient.at(relay.address());
        CompletableFuture<String> failure = failing(() -> backend.stage(neverStages()));
        awaitRunning(1);

        patient.disconnect(relay.address(), "it missed 3 heartbeats");

        assertThat(failure.join()).isEqualTo("Backend " + relay.address() + " is unavailable: it missed 3 heartbeats");
        awaitRunning(0);
        assertThat(backend.listFiles()).isEmpty();
    }

    @Test
    void aStoppedServerFailsItsCallsAndTheFirstCallAfterARestartSucceeds() {
        BackendServer first = BackendServer.start(node, LOOPBACK, 0, TOKEN);
        Backend backend = patient.at(address(first));
        CompletableFuture<String> failure = failing(() -> backend.execute("q", NEVER_ANSWERS));
        awaitRunning(1);

        first.close();

        assertThat(failure.join()).contains(address(first) + " is unavailable");
        for (int i = 0; i < 10; i++) {
            assertFails(BACKEND_FAILED, backend::listFiles).contains(address(first) + " is unavailable");
        }
        assertFails(BACKEND_FAILED, backend::listFiles).contains("nothing accepts connections");
        try (BackendServer second = BackendServer.start(node, LOOPBACK, first.port(), TOKEN)) {
            assertThat(backend.listFiles()).isEmpty();
        }
    }

    @Test
    void aTakenPortIsNamed() {
        assertFails(ErrorCode.UNAVAILABLE, () -> BackendServer.start(node, LOOPBACK, server.port(), TOKEN))
                .contains("cannot listen on " + address(server));
    }

    @Test
    void anInterruptedCallerStopsItsWorkAndStaysInterrupted() {
        Backend backend = patient.at(relay.address());
        for (Runnable call :
                List.<Runnable>of(() -> backend.execute("q", NEVER_ANSWERS), () -> backend.stage(neverStages()))) {
            CompletableFuture<Thread> caller = new CompletableFuture<>();
            CompletableFuture<?> ended = inBackground(() -> {
                caller.complete(Thread.currentThread());
                assertFails(ErrorCode.INTERRUPTED, call::run);
                return assertThat(Thread.interrupted()).isTrue();
            });
            awaitRunning(1);

            caller.join().interrupt();

            ended.join();
            awaitRunning(0);
        }
    }

    @Test
    void aResultThatIsNotReadHoldsItsProducerBack() {
        AtomicLong produced = new AtomicLong();
        Backend counting = answering("execute", () -> Chunks.split(new Zeros(produced), new RootAllocator()));
        try (BackendServer source = BackendServer.start(counting, LOOPBACK, 0, TOKEN);
                BatchStream batches = patient.at(address(source)).execute("q", ENDLESS)) {
            assertThat(batches.next()).isTrue();

            assertThat(whenStill(produced)).isLessThan(32 << 20);

            for (int i = 0; i < 256; i++) {
                assertThat(batches.next()).isTrue();
            }
        }
    }

    @Test
    void anUploadThatIsNotStoredHoldsItsSourceBack() {
        CompletableFuture<Object> stored = new CompletableFuture<>();
        Backend stuck = answering("upload", () -> {
            stored.join();
            throw ErrorCode.STORAGE.error("The disk is full");
        });
        AtomicLong read = new AtomicLong();
        try (BackendServer target = BackendServer.start(stuck, LOOPBACK, 0, TOKEN)) {
            CompletableFuture<?> refused = inBackground(() -> assertFails(
                            ErrorCode.STORAGE,
                            () -> patient.at(address(target)).upload(Requests.OPERATION, new Zeros(read)))
                    .isEqualTo("The disk is full"));

            long held = whenStill(read);

            stored.complete("now");
            refused.join();
            assertThat(held).isLessThan(32 << 20);
            await().until(() -> target.bufferedBytes() == 0);
        }
    }

    @Test
    void aLongErrorIsCutAndABugIsReportedWithoutItsText() {
        String text = " é%\n".repeat(100_000);
        Backend wordy = answering("listFiles", () -> {
            throw ErrorCode.TOO_LONG.error("%s", text);
        });
        try (BackendServer failing = BackendServer.start(wordy, LOOPBACK, 0, TOKEN)) {
            Backend backend = patient.at(address(failing));

            assertFails(ErrorCode.TOO_LONG, backend::listFiles).isEqualTo(text.substring(0, 100_000) + "...");
            assertFails(ErrorCode.INTERNAL, () -> backend.heartbeat(LEADER))
                    .contains("Its log has the details")
                    .doesNotContain("heartbeat");
        }
    }

    /** A backend that knows one call. */
    private static Backend answering(String method, Supplier<Object> answer) {
        return (Backend) Proxy.newProxyInstance(
                Backend.class.getClassLoader(), new Class<?>[] {Backend.class}, (proxy, called, arguments) -> {
                    if (!called.getName().equals(method)) {
                        throw new UnsupportedOperationException(called.getName());
                    }
                    return answer.get();
                });
    }

    private static long whenStill(AtomicLong counter) {
        AtomicLong last = new AtomicLong();
        await().until(() -> counter.get() > 0 && last.getAndSet(counter.get()) == counter.get());
        return last.get();
    }

    private static StageRequest neverStages() {
        return Requests.insert(NEVER_ANSWERS, Requests.columns(List.of(BIGINT)), Requests.ONE_TABLET);
    }

    private static BackendAddress address(BackendServer listening) {
        return new BackendAddress(LOOPBACK, listening.port());
    }

    private static void awaitRunning(int tasks) {
        await().atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(10))
                .until(() -> node.heartbeat(LEADER).runningTasks() == tasks);
    }

    /** The text of the BACKEND_FAILED with which the call ends. */
    private static CompletableFuture<String> failing(Runnable call) {
        return inBackground(() -> assertFails(BACKEND_FAILED, call::run).actual());
    }

    private static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
    }

    private static void exhaust(BatchStream stream) {
        while (stream.next()) {
            assertThat(stream.batch().getRowCount()).isPositive();
        }
    }

    /** Bytes without end, counted. */
    private static final class Zeros extends InputStream {
        private final AtomicLong count;

        Zeros() {
            this(new AtomicLong());
        }

        Zeros(AtomicLong count) {
            this.count = count;
        }

        @Override
        public int read() {
            count.incrementAndGet();
            return 0;
        }

        @Override
        public int read(byte[] target, int offset, int length) {
            count.addAndGet(length);
            return length;
        }
    }
}
