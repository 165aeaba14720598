package io.tagus.fe.server;

import io.tagus.common.ErrorCode;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** Reads {@code fe.conf} and {@code be.conf}, which are Java properties files. Either may be absent. */
final class ConfigFiles {
    private ConfigFiles() {}

    static Map<String, String> read(Path folder, String... names) {
        Properties properties = new Properties();
        for (String name : names) {
            Path file = folder.resolve(name);
            if (Files.exists(file)) {
                try (Reader reader = Files.newBufferedReader(file)) {
                    properties.load(reader);
                } catch (IOException | IllegalArgumentException e) {
                    throw ErrorCode.INVALID.causedBy(e, "Cannot read '%s' as UTF-8 'key = value' lines: %s", file, e);
                }
            }
        }
        Map<String, String> settings = new TreeMap<>();
        properties.forEach(
                (name, value) -> settings.put(name.toString(), value.toString().strip()));
        return settings;
    }
}
