package io.tagus.common.settings;

import io.tagus.common.ErrorCode;
import io.tagus.common.Spelling;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The current values of one server's settings. Read a mutable setting each time it is needed. */
public final class Settings {
    private final List<Setting<?>> known;
    private final Map<String, Object> values = new ConcurrentHashMap<>();

    /** @param initial the values from configuration files and flags, by name */
    public Settings(List<Setting<?>> known, Map<String, String> initial) {
        this.known = known.stream()
                .sorted(Comparator.comparing(setting -> setting.listedName()))
                .toList();
        values.putAll(parse(initial));
    }

    public <T> T get(Setting<T> setting) {
        return setting.type().cast(values.getOrDefault(setting.name(), setting.defaultValue()));
    }

    /** Every setting, by listed name. */
    public List<Setting<?>> all() {
        return known;
    }

    /** Changes settings of the running server: all of them, or none if one is refused. */
    public void update(Map<String, String> changes) {
        for (String name : changes.keySet()) {
            if (!find(name).mutable()) {
                throw ErrorCode.INVALID.error(
                        "Setting '%s' is not mutable. Set it in conf/ or with --set, and restart.", name);
            }
        }
        values.putAll(parse(changes));
    }

    private Map<String, Object> parse(Map<String, String> texts) {
        Map<String, Object> parsed = new HashMap<>();
        texts.forEach((name, text) -> {
            Setting<?> setting = find(name);
            parsed.put(setting.name(), setting.parser().apply(text));
        });
        return parsed;
    }

    private Setting<?> find(String name) {
        return known.stream()
                .filter(setting ->
                        setting.name().equals(name) || setting.listedName().equals(name))
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID.error("Setting '%s' does not exist%s", name, wayOut(name)));
    }

    private String wayOut(String misspelt) {
        String hint = Spelling.hint(misspelt, known.stream().map(Setting::name).toList());
        return hint.isEmpty() ? ". SHOW FRONTEND CONFIG lists the settings." : hint;
    }
}
