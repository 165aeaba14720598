package io.tagus.fe.server.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.server.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;

/** A request's head and body, sent as root. The server may refuse it, but not by failing. */
public final class HttpFuzzer {
    private static final int PATIENCE_MILLIS = 20_000;
    private static HttpFuzzer fuzzer;

    private final int port;

    HttpFuzzer(TestServer server) {
        port = server.frontend().httpPort();
    }

    public static void fuzzerInitialize() {
        fuzzer = new HttpFuzzer(FuzzServer.start(FuzzServer.folder()));
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        fuzzer.feed(input);
    }

    void feed(byte[] input) throws IOException {
        String[] parts = new String(input, StandardCharsets.ISO_8859_1).split("\n\n", 2);
        String body = parts.length < 2 ? "" : parts[1];
        String request = parts[0].replace("\n", "\r\n") + "\r\nAuthorization: Basic cm9vdDo=\r\nContent-Length: "
                + body.length() + "\r\n\r\n" + body;
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout(PATIENCE_MILLIS);
            socket.setSoLinger(true, 0);
            socket.getOutputStream().write(request.getBytes(StandardCharsets.ISO_8859_1));
            assertThat(new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                    .doesNotStartWith("HTTP/1.1 500")
                    .doesNotContain("log has the details");
        }
    }
}
