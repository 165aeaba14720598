package io.tagus.fe.server.wiring;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.common.settings.Setting;
import io.tagus.common.settings.Settings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Makes docs/settings.md from the settings themselves. */
class SettingsPageTest {
    private static final String INTRODUCTION = """
            # Settings

            A setting goes in `conf/fe.conf` or `conf/be.conf`, or after `--set`, which overrides them. A separate backend reads only `be.conf`, and takes
            those marked *backend*. A misspelt name is refused, with the nearest one. `SHOW FRONTEND CONFIG` lists the current values. An administrator
            changes a *mutable* one until the next restart:

            ```sql
            ADMIN SET FRONTEND CONFIG ("qe_max_connection" = "2000");
            ```

            `SettingsPageTest` makes this page, so change the setting and not the page.

            | Setting | Default | Meaning |
            |---|---|---|
            """;

    private final List<Setting<?>> settings = new Settings(Frontend.knownSettings(), Map.of()).all();

    @Test
    void thePageIsCurrent() throws IOException {
        String page = settings.stream()
                .sorted(Comparator.comparing(setting -> setting.name()))
                .map(SettingsPageTest::line)
                .collect(Collectors.joining("", INTRODUCTION, ""));
        Path made = Files.writeString(Path.of("target/settings.md"), page);

        assertThat(Path.of("../docs/settings.md"))
                .as("The page is stale: copy %s over it", made.toAbsolutePath())
                .content(StandardCharsets.UTF_8)
                .isEqualTo(page);
    }

    private static String line(Setting<?> setting) {
        String value = setting.defaultValue().toString();
        return "| `%s` | %s | %s.%s%s |\n"
                .formatted(
                        setting.name(),
                        value.isEmpty() ? "" : "`" + value + "`",
                        setting.description().replaceFirst("\\.$", ""),
                        setting.mutable() ? " *Mutable*" : "",
                        SeparateBackend.knownSettings().contains(setting) ? " *Backend*" : "");
    }
}
