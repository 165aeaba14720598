package io.tagus.common.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SettingsTest {
    private static final Setting<Long> PAUSE =
            Setting.number("pause", 5, 1, 60, "").asMutable().asExperimental();
    private static final Setting<Boolean> LOUD = Setting.flag("loud", false, "").asMutable();
    private static final Setting<String> HOME = Setting.text("home", "here", "");

    private final Settings settings = new Settings(List.of(PAUSE, LOUD, HOME), Map.of("home", "there"));

    @Test
    void anExperimentalSettingAnswersToBothNames() {
        settings.update(Map.of("pause", "6"));
        assertThat(settings.get(PAUSE)).isEqualTo(6);
        settings.update(Map.of("experimental_pause", "7"));
        assertThat(settings.get(PAUSE)).isEqualTo(7);
    }

    @Test
    void aRefusedUpdateChangesNothing() {
        assertThatThrownBy(() -> settings.update(Map.of("loud", "true", "pause", "61")))
                .hasMessage("Setting 'pause' must be a whole number from 1 to 60, not '61'");
        assertThat(settings.get(LOUD)).isFalse();
    }

    @Test
    void aFixedSettingIsSetOnlyAtStart() {
        assertThatThrownBy(() -> settings.update(Map.of("home", "away"))).hasMessageContaining("not mutable");
        assertThat(settings.get(HOME)).isEqualTo("there");
    }

    @Test
    void anUnknownNameIsRefused() {
        assertThatThrownBy(() -> settings.update(Map.of("experimental_loud", "true")))
                .hasMessageContaining("'experimental_loud' does not exist");
    }
}
