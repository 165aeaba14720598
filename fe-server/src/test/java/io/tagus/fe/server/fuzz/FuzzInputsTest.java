package io.tagus.fe.server.fuzz;

import static org.assertj.core.api.Assertions.assertThatCode;

import io.tagus.fe.server.TestServer;
import io.tagus.fe.server.mysql.PacketFuzzer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Gives each fuzzer's target its seeds, and the inputs with which it once failed. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FuzzInputsTest {
    private TestServer server;

    @BeforeAll
    void start(@TempDir Path folder) {
        server = FuzzServer.start(folder);
    }

    @AfterAll
    void stop() {
        server.close();
    }

    static List<Path> inputs() throws IOException {
        try (Stream<Path> tree = Files.walk(Path.of("src/test/resources/fuzz"))) {
            return tree.filter(Files::isRegularFile).sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("inputs")
    void anInputIsTakenOrRefused(Path file) throws IOException {
        byte[] input = Files.readAllBytes(file);

        assertThatCode(() -> {
                    switch (file.getParent().getFileName().toString()) {
                        case "sql" -> new SqlFuzzer(server).feed(input);
                        case "http" -> new HttpFuzzer(server).feed(input);
                        default -> PacketFuzzer.fuzzerTestOneInput(input);
                    }
                })
                .doesNotThrowAnyException();
    }
}
