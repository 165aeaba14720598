package io.tagus.fe.server.snapshot;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;

/** MinIO, from the path in $MINIO, on loopback and with one bucket. It checks for no update and reports to nobody. */
final class S3Server {
    static final String BUCKET = "backups";
    static final String ACCESS_KEY = "test-access-id";
    static final String SECRET_KEY = "only-for-this-test";

    private final Path folder;
    private final int port;
    private Process process;

    S3Server(Path folder) throws IOException {
        this.folder = folder;
        Files.createDirectories(folder.resolve("data").resolve(BUCKET));
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            this.port = free.getLocalPort();
        }
        start();
    }

    String endpoint() {
        return "http://127.0.0.1:" + port;
    }

    void start() throws IOException {
        String program = Objects.requireNonNull(System.getenv("MINIO"), "Set MINIO to the path of the minio program");
        Path log = folder.resolve("log");
        ProcessBuilder builder = new ProcessBuilder(
                        program,
                        "server",
                        "--quiet",
                        "--address",
                        "127.0.0.1:" + port,
                        folder.resolve("data").toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().clear();
        builder.environment()
                .putAll(Map.of(
                        "HOME",
                        folder.toString(),
                        "MINIO_ROOT_USER",
                        ACCESS_KEY,
                        "MINIO_ROOT_PASSWORD",
                        SECRET_KEY,
                        "MINIO_UPDATE",
                        "off",
                        "MINIO_CALLHOME_ENABLE",
                        "off",
                        "MINIO_BROWSER",
                        "off"));
        process = builder.start();
        try {
            await().atMost(Duration.ofMinutes(2)).until(() -> !process.isAlive() || isReady());
        } catch (RuntimeException e) {
            kill();
            throw e;
        }
        if (!process.isAlive()) {
            throw new IOException("MinIO did not start:\n" + Files.readString(log));
        }
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    private boolean isReady() {
        try {
            HttpURLConnection health = (HttpURLConnection)
                    URI.create(endpoint() + "/minio/health/cluster").toURL().openConnection(Proxy.NO_PROXY);
            health.setReadTimeout(5000);
            return health.getResponseCode() == HttpURLConnection.HTTP_OK;
        } catch (IOException e) {
            return false;
        }
    }
}
