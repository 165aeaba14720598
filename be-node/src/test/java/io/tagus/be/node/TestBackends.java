package io.tagus.be.node;

import io.tagus.be.api.node.BackendAddress;
import io.tagus.common.settings.Settings;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;

/** Real backends in one folder, which find each other by number. */
final class TestBackends implements AutoCloseable {
    private final Path root;
    private final Settings settings;
    private final Random random = new Random(1);
    private final Map<BackendAddress, BackendNode> nodes = new ConcurrentHashMap<>();

    TestBackends(Path root) {
        this(root, Map.of());
    }

    TestBackends(Path root, Map<String, String> settings) {
        this.root = root;
        this.settings = new Settings(BackendSettings.ALL, settings);
    }

    static BackendAddress address(int number) {
        return new BackendAddress("127.0.0.1", number);
    }

    BackendNode get(int number) {
        return nodes.computeIfAbsent(
                address(number),
                address -> new BackendNode(folder(number), address, nodes::get, settings, Clock.systemUTC(), random));
    }

    BackendNode restart(int number) {
        nodes.remove(address(number)).close();
        return get(number);
    }

    /** Its name has what SQL, globs and Hive paths would take for syntax. */
    Path folder(int number) {
        return root.resolve("it's [f1=" + number + "]");
    }

    Path file(int number, String fileId) {
        return folder(number).resolve("files").resolve(fileId);
    }

    @Override
    public void close() {
        nodes.values().forEach(BackendNode::close);
    }
}
