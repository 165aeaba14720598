package io.tagus.fe.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;

import io.tagus.fe.catalog.model.SnapshotJob;
import io.tagus.fe.parser.SqlParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs every {@code sql} block of the README and the docs, page by page on a new server. What a page takes for granted is in
 * {@code resources/docs}, under the number of the block that needs it. An outline of syntax is not marked as {@code sql}.
 */
class DocsTest {
    private static final Pattern EXAMPLE = Pattern.compile("(?s)```sql\n(.*?)```");

    /** The examples of time travel are set on this day. */
    private static final Instant FIRST_EXAMPLE = Instant.parse("2031-05-01T00:00:00Z");

    private static final Duration BETWEEN_EXAMPLES = Duration.ofHours(4);

    static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
            return Stream.concat(Stream.of(Path.of("../README.md")), docs.sorted())
                    .filter(page -> page.toString().endsWith(".md"))
                    .toList();
        }
    }

    static List<Path> pagesWithExamples() throws IOException {
        List<Path> found = new ArrayList<>();
        for (Path page : pages()) {
            if (EXAMPLE.matcher(Files.readString(page)).find()) {
                found.add(page);
            }
        }
        return found;
    }

    @ParameterizedTest
    @MethodSource("pagesWithExamples")
    void theExamplesRun(Path page, @TempDir Path folder) throws IOException {
        Path setup =
                Path.of("src/test/resources/docs", page.getFileName().toString().replace(".md", ".sql"));
        List<String> preludes =
                Files.exists(setup) ? List.of(Files.readString(setup).split("(?m)^(?=-- \\d)")) : List.of();
        AtomicLong millis = new AtomicLong(FIRST_EXAMPLE.toEpochMilli());
        try (TestServer server = TestServer.builder(folder)
                .backends("default=1,online=2,offline=1")
                .searchNodes("default=1")
                .clock(new StillClock(millis::get))
                .start()) {
            Matcher example = EXAMPLE.matcher(Files.readString(page));
            for (int number = 1; example.find(); number++) {
                String heading = "-- " + number + "\n";
                preludes.stream()
                        .filter(prelude -> prelude.startsWith(heading))
                        .forEach(prelude -> run(server, prelude));
                assertThatCode(() -> run(server, example.group(1)))
                        .as("Example %s of %s", number, page)
                        .doesNotThrowAnyException();
                millis.addAndGet(BETWEEN_EXAMPLES.toMillis());
            }
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void theLinksLeadSomewhere(Path page) throws IOException {
        Matcher link = Pattern.compile("]\\(([\\w./-]*)(?:#([\\w-]+))?\\)")
                .matcher(Files.readString(page).replaceAll("(?s)```.*?```|`[^`\n]*`", ""));
        while (link.find()) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).exists();
            if (link.group(2) != null) {
                assertThat(Files.readAllLines(target).stream()
                                .filter(line -> line.startsWith("#"))
                                .map(line -> line.toLowerCase(Locale.ROOT)
                                        .replaceAll("^#+ |[^\\w -]", "")
                                        .replace(' ', '-')))
                        .as("The headings of %s", target)
                        .contains(link.group(2));
            }
        }
    }

    /** Waits for each backup and restore, as the examples tell their reader to. */
    private static void run(TestServer server, String script) {
        for (String statement : new SqlParser().split(script)) {
            server.execute(statement);
            await().pollDelay(Duration.ZERO)
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> jobs(server).noneMatch(SnapshotJob::isRunning));
            assertThat(jobs(server)).allMatch(job -> job.outcome().error() == null);
        }
    }

    private static Stream<SnapshotJob> jobs(TestServer server) {
        return server.core().sequencer().current().entities().stream()
                .filter(SnapshotJob.class::isInstance)
                .map(SnapshotJob.class::cast);
    }
}
