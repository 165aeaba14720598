package io.tagus.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.benchmark.speed.SpeedCommand;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class SpeedCommandTest {
    /** It needs no other program. Only its answers are checked, by the command itself. */
    @Test
    void runsAWorkloadAndPrintsItsRatio(@TempDir Path folder) {
        StringWriter out = new StringWriter();

        int status = new CommandLine(new SpeedCommand())
                .setOut(new PrintWriter(out, true))
                .execute(
                        "--only=INSERTS",
                        "--scale=0.01",
                        "--runs=1",
                        "--seconds=0.1",
                        "--steady-seconds=0.5",
                        "--warm-seconds=0.1",
                        "--work-dir=" + folder);

        assertThat(status).isZero();
        assertThat(out.toString()).containsPattern("(?m)^\\| One-row inserts.* \\| [0-9.]+ \\| One run \\| ≥ 8");
    }
}
