package io.tagus.be.node;

import static io.tagus.be.node.Requests.assertFails;
import static io.tagus.be.node.Requests.sql;
import static io.tagus.common.ErrorCode.BACKEND_FAILED;
import static io.tagus.common.type.ColumnType.BIGINT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.MetadataUtils;
import io.tagus.be.api.Authority;
import io.tagus.be.api.Backend;
import io.tagus.be.api.flight.ClusterToken;
import io.tagus.be.api.flight.Command;
import io.tagus.be.api.flight.Protocol;
import io.tagus.be.api.flight.RemoteBackends;
import io.tagus.be.api.node.BackendAddress;
import io.tagus.be.node.flight.BackendServer;
import io.tagus.common.ErrorCode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightGrpcUtils;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.NoOpFlightProducer;
import org.apache.arrow.flight.Result;
import org.apache.arrow.flight.auth.ServerAuthHandler;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Nodes talk only if they have the same token and the same protocol version. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ClusterTokenTest {
    private static final String LOOPBACK = "127.0.0.1";
    private static final ClusterToken TOKEN = new ClusterToken("right-secret");
    private static final Authority LEADER = new Authority("cluster", 1);

    private static TestBackends backends;
    private static BackendServer server;

    @BeforeAll
    static void start(@TempDir Path folder) {
        backends = new TestBackends(folder);
        server = BackendServer.start(backends.get(1), LOOPBACK, 0, TOKEN);
    }

    @AfterAll
    static void stop() {
        server.close();
        backends.close();
    }

    @Test
    void aTokenIsNeverEmptyAndNeverShown() {
        assertFails(ErrorCode.INVALID, () -> new ClusterToken(" ")).contains("cluster_token");
        assertThat(TOKEN.toString()).doesNotContain("right-secret");
    }

    @Test
    void anotherTokenIsRefusedOnEveryKindOfCall() {
        backends.get(1).heartbeat(LEADER);
        String id = backends.get(1).upload(Requests.OPERATION, new ByteArrayInputStream(new byte[1]));
        BackendAddress address = new BackendAddress(LOOPBACK, server.port());
        try (RemoteBackends strangers = new RemoteBackends(new ClusterToken("wrong-secret"), Duration.ofMinutes(1))) {
            Backend backend = strangers.at(address);
            List<Runnable> calls = List.of(
                    () -> backend.heartbeat(LEADER),
                    () -> backend.delete(LEADER, List.of(id)),
                    () -> backend.read(id),
                    () -> backend.execute("q", sql("SELECT 1", BIGINT)),
                    () -> backend.upload(Requests.OPERATION, new ByteArrayInputStream(new byte[4 << 20])));

            assertThat(calls)
                    .allSatisfy(call -> assertFails(BACKEND_FAILED, call::run)
                            .contains(address.toString(), "another cluster_token")
                            .doesNotContain("secret"));
            assertThat(strangers.bufferedBytes()).isZero();
        }
        assertThat(backends.get(1).listFiles()).containsExactly(id);
    }

    @Test
    void aCallWithoutACallersProofIsRefused() throws InterruptedException {
        assertThat(refusalOf(new Metadata())).contains("cluster_token");
        assertThat(refusalOf(headers(ClusterToken.Role.BACKEND, Protocol.VERSION)))
                .contains("cluster_token");
    }

    @Test
    void aBackendRefusesANewerCaller() throws InterruptedException {
        assertThat(refusalOf(headers(ClusterToken.Role.CALLER, "99")))
                .contains("protocol version " + Protocol.VERSION, "caller version 99", "same release");
    }

    @Test
    void aCallerRefusesANewerBackend() throws IOException {
        assertThat(refusalOfAnswer(headers(ClusterToken.Role.BACKEND, "99")))
                .contains("protocol version 99", "same release");
    }

    @Test
    void aCallerRefusesAnAnswerThatOnlyEchoesItsProof() throws IOException {
        assertThat(refusalOfAnswer(headers(ClusterToken.Role.CALLER, Protocol.VERSION)))
                .contains("does not know the cluster_token");
    }

    private static Metadata headers(ClusterToken.Role role, String version) {
        Metadata headers = new Metadata();
        headers.put(Protocol.PROOF_HEADER, TOKEN.proof(role));
        headers.put(Protocol.VERSION_HEADER, version);
        return headers;
    }

    /** Why the backend refuses a plain Flight client that sends these headers. */
    private static String refusalOf(Metadata headers) throws InterruptedException {
        ManagedChannel channel = NettyChannelBuilder.forAddress(new InetSocketAddress(LOOPBACK, server.port()))
                .usePlaintext()
                .intercept(MetadataUtils.newAttachHeadersInterceptor(headers))
                .build();
        try (BufferAllocator allocator = new RootAllocator();
                FlightClient client = FlightGrpcUtils.createFlightClient(allocator, channel)) {
            Action list = new Action("list-files", "{}".getBytes(StandardCharsets.UTF_8));
            return assertThatThrownBy(() -> client.doAction(list).next())
                    .isInstanceOf(FlightRuntimeException.class)
                    .actual()
                    .getMessage();
        }
    }

    /** Why a caller refuses a well-formed answer that comes with these headers. */
    private static String refusalOfAnswer(Metadata headers) throws IOException {
        NoOpFlightProducer obliging = new NoOpFlightProducer() {
            @Override
            public void doAction(CallContext context, Action action, StreamListener<Result> out) {
                out.onNext(Command.serve(action, backends.get(1)));
                out.onCompleted();
            }
        };
        ExecutorService workers = Executors.newCachedThreadPool();
        try (BufferAllocator allocator = new RootAllocator();
                RemoteBackends remotes = new RemoteBackends(TOKEN, Duration.ofMinutes(1))) {
            Server other = NettyServerBuilder.forAddress(new InetSocketAddress(LOOPBACK, 0))
                    .addService(
                            FlightGrpcUtils.createFlightService(allocator, obliging, ServerAuthHandler.NO_OP, workers))
                    .intercept(MetadataUtils.newAttachMetadataServerInterceptor(headers))
                    .build()
                    .start();
            try {
                return assertFails(BACKEND_FAILED, remotes.at(new BackendAddress(LOOPBACK, other.getPort()))::listFiles)
                        .actual();
            } finally {
                other.shutdownNow();
                workers.shutdown();
            }
        }
    }
}
