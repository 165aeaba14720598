package io.tagus.benchmark.tpch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SnapshotsBenchmarkTest {
    @Test
    void everyAnswerOnTheMountEqualsThatOnLocalReplicas() throws Exception {
        SnapshotsReport report = new SnapshotsBenchmark(Path.of("target", "tpch"), 0.01, 1, step -> {}).run();

        assertThat(report.faults()).isEmpty();
        assertThat(report.small()).hasSize(22);
        assertThat(report.coldQ6().ratio()).isBetween(1.0, 1.2);
        assertThat(report.lines()).anyMatch(line -> line.startsWith("total"));
    }
}
