package io.tagus.fe.server.mysql;

import static io.tagus.fe.server.mysql.RawClient.describe;
import static io.tagus.fe.server.mysql.RawClient.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.netty.buffer.ByteBuf;
import io.tagus.be.api.query.RowCursor;
import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Settings;
import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.change.CreateBuiltInAccounts;
import io.tagus.fe.catalog.store.H2CatalogStore;
import io.tagus.fe.engine.Engine;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.QueryLog;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.session.Sessions;
import io.tagus.fe.engine.session.SystemVariables;
import io.tagus.fe.engine.statement.Handlers;
import io.tagus.fe.engine.statement.session.KillHandler;
import io.tagus.fe.parser.statement.Query;
import io.tagus.fe.parser.statement.SessionStatement;
import io.tagus.fe.planner.context.OutputColumn;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Results on their way to a client. Every SELECT here reads a cursor that the test writes and watches. */
class StreamingTest {
    private static final String KILOBYTE = "x".repeat(1024);
    /** Far above what the server's and the kernel's buffers hold together. */
    private static final long MOST_BUFFERED_ROWS = 32 * 1024;

    private final AtomicLong pulled = new AtomicLong();
    private final AtomicBoolean cursorClosed = new AtomicBoolean();
    /** The value of the row with a number, or null for the end. */
    private volatile BiFunction<Long, Execution, String> rows = (number, execution) -> KILOBYTE;

    private H2CatalogStore store;
    private Sessions sessions;
    private MysqlServer server;
    private int port;
    private RawClient client;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        Settings settings = new Settings(List.of(), Map.of());
        store = new H2CatalogStore(folder, new Random());
        Sequencer sequencer = new Sequencer(store, Clock.systemUTC());
        sequencer.commit(new CreateBuiltInAccounts());
        sessions = new Sessions(sequencer, Clock.systemUTC(), new Random(), new QueryLog(settings));
        Handlers handlers = new Handlers();
        handlers.add(Query.class, (query, execution) -> result(execution));
        handlers.add(SessionStatement.Kill.class, new KillHandler(sessions));
        server = new MysqlServer(
                new Engine(sequencer, sessions, handlers), settings, new Tls(null, false), new Random());
        port = server.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .getPort();
        client = RawClient.root(port);
    }

    @AfterEach
    void stop() throws IOException {
        client.close();
        server.close();
        store.close();
    }

    @Test
    void pullsRowsOnlyAsFastAsTheClientReads() throws IOException {
        long stalledAt = stall();
        assertThat(stalledAt).isLessThan(MOST_BUFFERED_ROWS);

        for (long read = 0; read < stalledAt + 1000; read++) {
            assertThat(client.read().readableBytes()).isEqualTo(3 + KILOBYTE.length());
        }
        assertThat(pulled.get()).isLessThan(stalledAt + 1000 + MOST_BUFFERED_ROWS);
    }

    @Test
    void killQueryReachesAStatementThatWaitsForItsClient() throws IOException {
        stall();
        kill("KILL QUERY ");
        await().untilTrue(cursorClosed);

        ByteBuf packet = client.read();
        while (packet.readableBytes() > KILOBYTE.length()) {
            packet = client.read();
        }
        assertThat(describe(packet)).startsWith("1317 #70100");
        assertThat(client.ping()).isEqualTo("OK");
    }

    @Test
    void killEndsAConnectionThatDoesNotRead() throws IOException {
        stall();
        kill("KILL ");
        await().until(() -> sessions.find(client.connectionId()).isEmpty());
        assertThat(cursorClosed).isTrue();
    }

    @Test
    void cutsOffAClientThatStopsReadingForTooLong() throws IOException {
        sessions.find(client.connectionId()).orElseThrow().variables().set(SystemVariables.NET_WRITE_TIMEOUT, 1L);
        client.start(RawClient.QUERY, text("SELECT 1"));
        await().until(() -> sessions.all().isEmpty());
        assertThat(cursorClosed).isTrue();
    }

    @Test
    void aDisconnectCancelsAQueryThatHasSentNothingYet() throws IOException {
        CompletableFuture<String> cancelled = new CompletableFuture<>();
        rows = (number, execution) -> {
            execution.onCancel(() -> cancelled.complete(Thread.currentThread().getName()));
            return cancelled.join();
        };
        client.start(RawClient.QUERY, text("SELECT 1"));
        await().until(() -> pulled.get() == 1);
        client.close();

        await().untilTrue(cursorClosed);
        assertThat(cancelled.join()).doesNotContain("network");
    }

    @Test
    void anErrorAfterSomeRowsEndsTheResultAndNotTheConnection() throws IOException {
        rows = (number, execution) -> {
            if (number == 2) {
                throw ErrorCode.OUT_OF_RANGE.error("too big");
            }
            return "first";
        };
        startQuery();
        assertThat(describe(client.read())).endsWith("first");
        assertThat(describe(client.read())).isEqualTo("1264 #22003too big");
        assertThat(client.ping()).isEqualTo("OK");
        assertThat(cursorClosed).isTrue();
    }

    /** With its 4-byte length, the first value fills a frame exactly, which an empty frame must follow. */
    @ParameterizedTest
    @ValueSource(ints = {Packet.FULL_FRAME_BYTES - 4, Packet.FULL_FRAME_BYTES + 100})
    void splitsARowOverFrames(int length) throws IOException {
        rows = (number, execution) -> number == 1 ? "y".repeat(length) : null;
        startQuery();
        assertThat(new PayloadReader(client.read()).lengthEncodedBytes().readableBytes())
                .isEqualTo(length);
        assertThat(describe(client.read())).isEqualTo("EOF");
    }

    private void startQuery() throws IOException {
        client.query("SELECT 1");
        client.readUntilEof();
    }

    /** Starts an endless result, reads none of its rows, and returns the count at which pulling stops. */
    private long stall() throws IOException {
        startQuery();
        AtomicLong seen = new AtomicLong(-1);
        await().during(Duration.ofMillis(300)).until(() -> seen.getAndSet(pulled.get()) == seen.get());
        return seen.get();
    }

    private void kill(String statement) throws IOException {
        try (RawClient other = RawClient.root(port)) {
            assertThat(describe(other.query(statement + client.connectionId()))).isEqualTo("OK");
        }
    }

    private Result result(Execution execution) {
        return new Result.Rows(List.of(OutputColumn.of("v", ColumnType.STRING)), new RowCursor() {
            @Override
            public List<Object> next() {
                String value = rows.apply(pulled.incrementAndGet(), execution);
                return value == null ? null : List.of(value);
            }

            @Override
            public void close() {
                cursorClosed.set(true);
            }
        });
    }
}
