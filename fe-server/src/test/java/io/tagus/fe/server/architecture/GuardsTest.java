package io.tagus.fe.server.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps config/guards.txt in step with the code. {@code .ci/guards} does the slow part, of removing each guard. */
class GuardsTest {
    private static final Path ROOT = Path.of("..");

    static Stream<String> entries() throws IOException {
        return Stream.of(Files.readString(ROOT.resolve("config/guards.txt")).split("\n\n"))
                .filter(entry -> entry.startsWith("rule: "));
    }

    @ParameterizedTest
    @MethodSource("entries")
    void theGuardAndItsTestExist(String entry) {
        String[] test = field(entry, "test").split("[ #(]");

        assertThat(ROOT.resolve(field(entry, "file")))
                .content(StandardCharsets.UTF_8)
                .containsOnlyOnce(field(entry, "guard"));
        assertThat(ROOT.resolve(test[0] + "/src/test/java/" + test[1].replace('.', '/') + ".java"))
                .content(StandardCharsets.UTF_8)
                .containsAnyOf("void " + test[2] + "(", " extends ");
    }

    private static String field(String entry, String name) {
        return entry.lines()
                .filter(line -> line.startsWith(name + ": "))
                .findFirst()
                .orElseThrow()
                .substring(name.length() + 2);
    }
}
