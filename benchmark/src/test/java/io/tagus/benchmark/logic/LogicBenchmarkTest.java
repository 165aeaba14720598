package io.tagus.benchmark.logic;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class LogicBenchmarkTest {
    @Test
    void aFixedSamplePasses() throws Exception {
        List<LogicBenchmark.Outcome> outcomes = new LogicBenchmark(
                        Path.of("target", "logic"), 50, "test/random/.*|test/index/\\w+/10", step -> {})
                .run();

        assertThat(outcomes).hasSize(12).allSatisfy(outcome -> {
            assertThat(outcome.queries()).isEqualTo(50);
            assertThat(outcome.faults()).isEmpty();
        });
    }

    @Test
    void aScriptIsReadAsMySqlReadsIt() {
        assertThat(Step.parse("""
                skipif mysql # not compatible
                query I nosort
                SELECT 1

                onlyif mysql
                query IT rowsort label-1
                SELECT 2, 'b'
                ----
                2
                b

                halt

                statement ok
                DROP TABLE t
                """))
                .containsExactly(new Step.Query("SELECT 2, 'b'", "IT", "rowsort", List.of("2", "b")));
    }
}
