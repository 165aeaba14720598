package io.tagus.benchmark.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A folder for one run's databases, which goes when the run ends. */
public final class Scratch implements AutoCloseable {
    /** The module's build folder, which holds the work folders unless others are given. */
    public static final Path TARGET = Path.of(System.getProperty("tagus.benchmark.target", "target"));

    private final Path folder;

    public Scratch(Path parent) throws IOException {
        this.folder = Files.createTempDirectory(Files.createDirectories(parent), "databases-");
    }

    public Path folder() {
        return folder;
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> tree = Files.walk(folder)) {
            for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }
}
