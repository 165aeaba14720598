package io.tagus.be.node.repository;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.tagus.be.api.repository.RepositoryLocation;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The faults that a real S3 server does not show on demand. */
@SuppressWarnings("NullAway.Init")
class S3RetriesTest {
    private static final String ACCESS_KEY = "test-access-id";

    private final Queue<HttpHandler> answers = new ConcurrentLinkedQueue<>();
    private HttpServer server;
    private Repository repository;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.getRequestBody().readAllBytes();
                answers.remove().handle(exchange);
            }
        });
        server.start();
        repository = new S3Repository(new RepositoryLocation.S3(
                "r",
                "http://127.0.0.1:" + server.getAddress().getPort(),
                "test",
                true,
                "bucket",
                "",
                new RepositoryLocation.Keys(ACCESS_KEY, "only-for-this-test", null)));
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void aReadOutlastsAServerErrorAndAnAnswerThatBreaksOff() {
        answers.addAll(List.of(error(500, "InternalError"), answer(206, 4, "ab"), answer(206, 4, "abcd")));

        assertThat(repository.read("data/x", 10, 4)).asString(UTF_8).isEqualTo("abcd");
    }

    @Test
    void aServerThatIgnoresTheRangeIsNotBelieved() {
        answers.add(answer(200, 6, "abcdef"));

        assertThatThrownBy(() -> repository.read("data/x", 2, 2)).hasMessageContaining("does not answer with ranges");
    }

    @Test
    void aCreateWhoseAnswerWasLostKnowsItsOwnObject() {
        answers.addAll(List.of(
                error(404, "NoSuchKey"),
                error(500, "InternalError"),
                error(412, "PreconditionFailed"),
                answer(200, 4, "mine")));

        assertThat(repository.create("snapshots/s", "mine".getBytes(UTF_8))).isTrue();
    }

    @Test
    void aServerMessageIsNotPassedOn() {
        answers.add(error(403, "AccessDenied"));

        assertThatThrownBy(() -> repository.find("data/x"))
                .hasMessageContainingAll("'r'", "'data/x'", "403 AccessDenied")
                .hasMessageNotContaining(ACCESS_KEY)
                .hasNoCause();
    }

    private static HttpHandler error(int status, String code) {
        String body = "<Error><Code>" + code + "</Code><Message>" + ACCESS_KEY + "</Message></Error>";
        return answer(status, body.length(), body);
    }

    private static HttpHandler answer(int status, int promisedBytes, String body) {
        return exchange -> {
            exchange.sendResponseHeaders(status, promisedBytes);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
            exchange.getResponseBody().close();
        };
    }
}
