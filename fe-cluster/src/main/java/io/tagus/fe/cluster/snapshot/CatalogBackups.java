package io.tagus.fe.cluster.snapshot;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.common.settings.Setting;
import io.tagus.common.settings.Settings;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.Snapshot;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.property.Names;
import io.tagus.fe.catalog.store.CatalogDump;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The folder of catalog backups. For as long as one is there, the files that it names are kept from collection. */
public final class CatalogBackups {
    public static final Setting<String> FOLDER = Setting.text(
            "catalog_backup_dir",
            "",
            "The folder of catalog backups, which must exist and which several frontends must share; empty for 'catalog-backups' in the data folder.");

    private static final String SUFFIX = ".catalog";
    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]{0,127}");

    /** A backup as it was when it was read. */
    private record Version(String name, long bytes, long modifiedMillis) {}

    /**
     * Where the backups are.
     *
     * @param given whether the setting names it. It must then exist, or a disk that is not mounted would pass for one with no backups
     * @param usable false if each of several frontends would have its own
     */
    public record Place(Path folder, boolean given, boolean usable) {
        public static Place of(Settings settings, Path dataFolder, boolean sharedCatalog) {
            boolean given = !settings.get(FOLDER).isEmpty();
            Path folder = given ? Path.of(settings.get(FOLDER)) : dataFolder.resolve("catalog-backups");
            return new Place(folder.toAbsolutePath(), given, given || !sharedCatalog);
        }
    }

    private final Place place;
    private final Path folder;
    private final Sequencer sequencer;
    private Map<Version, Set<String>> fileIds = Map.of();

    public CatalogBackups(Place place, Sequencer sequencer) {
        this.place = place;
        this.folder = place.folder();
        this.sequencer = sequencer;
    }

    /** The snapshot holds the files until the backup does. */
    public synchronized void backUp(String name) {
        Path file = file(name);
        if (!place.usable()) {
            throw ErrorCode.INVALID.error(
                    "With meta_url, a catalog backup needs a folder that every frontend sees. Name one in %s.",
                    FOLDER.name());
        }
        if (names().contains(name)) {
            throw ErrorCode.INVALID.error(
                    "Catalog backup '%s' already exists. Choose another name, or DROP CATALOG BACKUP first.", name);
        }
        try (Snapshot now = sequencer.snapshot()) {
            write(file, now.state(), now.now());
        }
    }

    /**
     * Commits a change, and keeps a backup of just what it replaced. One is written first, in case of a crash, and again for the commits
     * that came between. Collection waits meanwhile.
     */
    synchronized void commitWithUndo(String name, CatalogChange change) {
        backUp(name);
        List<CatalogState> replaced = new ArrayList<>();
        try {
            long tso = sequencer.commit(draft -> {
                replaced.add(draft.state());
                change.applyTo(draft);
            });
            write(file(name), replaced.get(0), tso - 1);
        } catch (TagusException e) {
            if (e.code() == ErrorCode.CONFLICT) {
                drop(name);
            }
            throw e;
        }
    }

    public CatalogDump read(String name) {
        return CatalogDump.read(existing(name));
    }

    public synchronized void drop(String name) {
        try {
            Files.delete(existing(name));
            force(folder);
        } catch (IOException e) {
            throw failure("delete from", e);
        }
    }

    public List<String> names() {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.map(entry -> entry.getFileName().toString())
                    .filter(entry -> entry.endsWith(SUFFIX))
                    .map(entry -> entry.substring(0, entry.length() - SUFFIX.length()))
                    .filter(NAME.asMatchPredicate())
                    .sorted()
                    .toList();
        } catch (IOException e) {
            if (e instanceof NoSuchFileException && !place.given()) {
                return List.of();
            }
            throw failure("list", e);
        }
    }

    /** Whether any backup names a file. It throws if one cannot be read, so that nothing is collected. */
    public synchronized Predicate<String> keptFiles() {
        Map<Version, Set<String>> next = new HashMap<>();
        for (String name : names()) {
            File file = file(name).toFile();
            Version version = new Version(name, file.length(), file.lastModified());
            Set<String> known = fileIds.get(version);
            next.put(version, known != null ? known : fileIds(read(name)));
        }
        fileIds = next;
        return id -> next.values().stream().anyMatch(ids -> ids.contains(id));
    }

    private static Set<String> fileIds(CatalogDump dump) {
        return dump.tablets()
                .filter(tablet -> !tablet.mounted())
                .flatMap(tablet -> tablet.contents().files().stream())
                .map(Contents.File::id)
                .collect(Collectors.toSet());
    }

    private void write(Path file, CatalogState state, long tso) {
        Sequencer.Leadership leadership = sequencer.leadership();
        try {
            write(file, new CatalogDump(leadership.clusterId(), leadership.epoch(), tso, state.entities()));
        } catch (IOException e) {
            throw failure("write to", e);
        }
    }

    /** Only its owner may read a temporary file, and this one holds password hashes and keys. */
    private void write(Path file, CatalogDump dump) throws IOException {
        Path next = Files.createTempFile(Files.createDirectories(folder), "unfinished", ".tmp");
        try {
            try (OutputStream out = Files.newOutputStream(next)) {
                dump.write(out);
            }
            force(next);
            Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
            force(folder);
            force(folder.resolve(".."));
        } finally {
            Files.deleteIfExists(next);
        }
    }

    private Path existing(String name) {
        Path file = file(name);
        if (!Files.exists(file)) {
            throw ErrorCode.INVALID.error(
                    "Catalog backup '%s' does not exist. SHOW CATALOG BACKUP lists those that do.", name);
        }
        return file;
    }

    private Path file(String name) {
        if (!NAME.matcher(name).matches()) {
            throw ErrorCode.INVALID.error(
                    "Incorrect backup name '%s': use up to 128 ASCII letters, digits and _ . -",
                    Names.check("backup", name));
        }
        return folder.resolve(name + SUFFIX);
    }

    private static void force(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    private TagusException failure(String action, IOException cause) {
        return ErrorCode.STORAGE.causedBy(
                cause,
                "Cannot %s the folder '%s' (%s). Mend it, or choose another with %s.",
                action,
                folder,
                cause,
                FOLDER.name());
    }
}
