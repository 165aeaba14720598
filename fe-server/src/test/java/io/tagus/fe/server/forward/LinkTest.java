package io.tagus.fe.server.forward;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tagus.be.api.flight.ClusterToken;
import io.tagus.be.api.flight.NodeTls;
import io.tagus.fe.server.mysql.TestCertificate;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class LinkTest {
    private static ClusterToken ours;
    private static ClusterToken strangers;

    @BeforeAll
    static void makeCertificates(@TempDir Path folder) throws Exception {
        TestCertificate own = TestCertificate.in(folder.resolve("ours"));
        TestCertificate other = TestCertificate.in(folder.resolve("strangers"));
        ours = new ClusterToken("same", new NodeTls(own.certificate(), own.key(), own.certificate()));
        strangers = new ClusterToken("same", new NodeTls(other.certificate(), other.key(), own.certificate()));
    }

    @Test
    void frontendsTalkOverTls() {
        patiently(() -> assertThat(echo(ours, "127.0.0.1", ours)).isInstanceOf(Message.Greeting.class));
    }

    @Test
    void theTokenAloneIsNotEnough() {
        assertRefused(strangers, "127.0.0.1", ours);
        assertRefused(ours, "127.0.0.1", strangers);
        assertRefused(new ClusterToken("same"), "127.0.0.1", ours);
        assertRefused(ours, "localhost", ours);
    }

    private static void assertRefused(ClusterToken follower, String host, ClusterToken leader) {
        patiently(() -> assertThatThrownBy(() -> echo(follower, host, leader))
                .isInstanceOf(IOException.class)
                .isNotInstanceOf(SocketTimeoutException.class));
    }

    /** The first handshake of a busy JVM can outlast the greeting's time, and a follower then tries again. */
    private static void patiently(ThrowingRunnable check) {
        await().pollDelay(Duration.ZERO)
                .atMost(Duration.ofSeconds(30))
                .ignoreExceptions()
                .untilAsserted(check);
    }

    private static Message echo(ClusterToken follower, String host, ClusterToken leader) throws IOException {
        try (ServerSocket port = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            new Thread(new FutureTask<>(() -> {
                        try (Socket socket = port.accept()) {
                            Link link = Link.answer(socket, leader);
                            link.send(link.receive());
                            return link.receive();
                        }
                    }))
                    .start();
            try (Link link = Link.call(new InetSocketAddress(host, port.getLocalPort()), follower)) {
                link.send(new Message.Greeting("echo", new byte[0]));
                return link.receive();
            }
        }
    }
}
