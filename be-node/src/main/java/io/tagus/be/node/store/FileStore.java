package io.tagus.be.node.store;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.file.FileIds;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/**
 * A backend's immutable files, flat, by id. A file is written in the scratch folder and then renamed, so that whatever
 * has an id is whole. After adding files, call {@link #sync} once to make their names durable.
 */
public final class FileStore {
    private static final Logger LOG = LogManager.getLogger(FileStore.class);
    private static final int REMEMBERED_CHECKSUMS = 200_000;
    private static final int REPORTED_FILES = 256;

    /** A file's checksum, which holds for as long as the file keeps this size and modification time. */
    private record Measure(long bytes, FileTime modified, long checksum) {}

    private final Path files;
    private final Path scratch;
    private final RandomGenerator random;
    private final AtomicLong scratchNames = new AtomicLong();
    private final Set<String> uploads = ConcurrentHashMap.newKeySet();
    private final AtomicLong written = new AtomicLong();
    private final Cache<String, Measure> measures =
            Caffeine.newBuilder().maximumSize(REMEMBERED_CHECKSUMS).build();
    private final Cache<String, Boolean> damaged =
            Caffeine.newBuilder().maximumSize(REPORTED_FILES).build();

    /** Opens the store, and clears what an earlier run left in scratch. */
    public FileStore(Path folder, RandomGenerator random) {
        this.random = random;
        try {
            Path root = Files.createDirectories(folder).toRealPath();
            Disk.deleteTree(root.resolve("scratch"));
            this.files = Files.createDirectories(root.resolve("files"));
            this.scratch = Files.createDirectories(root.resolve("scratch"));
            Disk.force(root);
            Disk.force(root.resolve(".."));
        } catch (IOException e) {
            throw Disk.failure("open its folder " + folder, e);
        }
    }

    public Path filesFolder() {
        return files;
    }

    public Path scratchFolder() {
        return scratch;
    }

    /** A path that nothing uses yet. Give it to {@link #discard} afterwards. */
    public Path newScratchPath() {
        return scratch.resolve(Long.toString(scratchNames.incrementAndGet()));
    }

    public void discard(Path scratchPath) {
        try {
            Disk.deleteTree(scratchPath);
        } catch (IOException e) {
            LOG.warn("Could not delete {}; the next start will", scratchPath, e);
        }
    }

    /** Gives a finished scratch file an id. */
    public DataFile add(Path finished, String operationId, long rows) {
        String id = FileIds.newFileId(operationId, random);
        try {
            Measure measure = measure(finished);
            publish(finished, id, measure);
            return new DataFile(id, measure.bytes(), measure.checksum(), rows);
        } catch (IOException e) {
            throw Disk.failure("store a file", e);
        }
    }

    /** Gives a finished scratch file an id, and leaves it where it is, to be stored elsewhere. */
    public DataFile name(Path finished, String operationId, long rows) {
        try {
            Measure measure = measure(finished);
            written.incrementAndGet();
            return new DataFile(FileIds.newFileId(operationId, random), measure.bytes(), measure.checksum(), rows);
        } catch (IOException e) {
            throw Disk.failure("store a file", e);
        }
    }

    /** Stores a client's file, and returns its id. It is not forced to disk, so only this run of the backend can read it. */
    public String addUpload(String operationId, InputStream bytes) {
        Path copy = newScratchPath();
        try {
            Files.copy(bytes, copy);
            String id = FileIds.newFileId(operationId, random);
            Files.move(copy, path(id), StandardCopyOption.ATOMIC_MOVE);
            uploads.add(id);
            written.incrementAndGet();
            return id;
        } catch (FileSystemException e) {
            throw Disk.failure("store an upload", e);
        } catch (IOException e) {
            throw ErrorCode.STORAGE.causedBy(e, "The file could not be uploaded: %s", e.getMessage());
        } finally {
            discard(copy);
        }
    }

    /** Stores a peer's file under its own id. Returns false, and stores nothing, if the bytes are not the file's. */
    public boolean addCopy(DataFile file, InputStream bytes) throws IOException {
        Path copy = newScratchPath();
        try {
            Files.copy(bytes, copy);
            Measure measure = measure(copy);
            boolean intact = matches(measure, file);
            if (intact) {
                publish(copy, file.id(), measure);
            }
            return intact;
        } finally {
            discard(copy);
        }
    }

    public void sync() {
        try {
            Disk.force(files);
        } catch (IOException e) {
            throw Disk.failure("force its folder to disk", e);
        }
    }

    /**
     * Whether the file is here and intact. Parquet pages carry no checksum, and a damaged one can read as wrong rows, so
     * a file is read through once, when it is first needed.
     */
    public boolean holds(DataFile file) {
        Path path = path(file.id());
        try {
            BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
            Measure known = measures.getIfPresent(file.id());
            if (known == null
                    || known.bytes() != now.size()
                    || !known.modified().equals(now.lastModifiedTime())) {
                known = measure(path);
                measures.put(file.id(), known);
            }
            return matches(known, file);
        } catch (NoSuchFileException e) {
            return false;
        } catch (IOException e) {
            LOG.warn("Could not read {}", path, e);
            return false;
        }
    }

    /** Like {@link #holds}, but reads the file again: decay changes neither its size nor its time. */
    public boolean verify(DataFile file) {
        measures.invalidate(file.id());
        boolean intact = holds(file);
        if (intact) {
            damaged.invalidate(file.id());
        }
        return intact;
    }

    /** Reports the files whose paths an error names, since they may have decayed after they were checked. */
    public void suspectNamedIn(String error) {
        Pattern.compile(Pattern.quote(files + File.separator) + "([\\w.-]+)")
                .matcher(error)
                .results()
                .map(path -> path.group(1))
                .filter(FileIds::isWellFormed)
                .forEach(id -> {
                    measures.invalidate(id);
                    damaged.put(id, true);
                });
    }

    /** Has the files read through again when they are next needed. */
    public void distrust(List<String> fileIds) {
        measures.invalidateAll(fileIds);
    }

    /** The ids of files that some work needed, and found missing or corrupt. */
    public List<String> damaged() {
        return damaged.asMap().keySet().stream().sorted().toList();
    }

    /** Where to read a file, which must be here and intact. */
    public Path locate(DataFile file) {
        Path path = path(file.id());
        if (holds(file)) {
            return path;
        }
        damaged.put(file.id(), true);
        if (!Files.exists(path)) {
            throw missing(file.id());
        }
        LOG.warn("{} fails its checksum", path);
        throw ErrorCode.BACKEND_FAILED.error("File %s is corrupt on the backend: it fails its checksum", file.id());
    }

    /** Where to read an upload, for which nobody holds a checksum. */
    public Path locateUpload(String fileId) {
        Path path = path(fileId);
        if (!uploads.contains(fileId) || !Files.exists(path)) {
            throw missing(fileId);
        }
        return path;
    }

    public InputStream open(String fileId) {
        try {
            return Files.newInputStream(path(fileId));
        } catch (NoSuchFileException e) {
            throw missing(fileId);
        } catch (IOException e) {
            throw Disk.failure("read file " + fileId, e);
        }
    }

    public List<String> list() {
        try (Stream<Path> entries = Files.list(files)) {
            return entries.map(entry -> entry.getFileName().toString())
                    .filter(FileIds::isWellFormed)
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw Disk.failure("list its files", e);
        }
    }

    public void delete(List<String> fileIds) {
        List<Path> paths = fileIds.stream().map(this::path).toList();
        try {
            for (Path path : paths) {
                Files.deleteIfExists(path);
            }
        } catch (IOException e) {
            throw Disk.failure("delete a file", e);
        }
        measures.invalidateAll(fileIds);
        damaged.invalidateAll(fileIds);
        fileIds.forEach(uploads::remove);
    }

    /** How many files were added since the store opened. */
    public long filesWritten() {
        return written.get();
    }

    private void publish(Path finished, String id, Measure measure) throws IOException {
        Path target = path(id);
        Disk.force(finished);
        Files.move(finished, target, StandardCopyOption.ATOMIC_MOVE);
        measures.put(id, measure);
        damaged.invalidate(id);
        written.incrementAndGet();
    }

    private Path path(String fileId) {
        FileIds.checkWellFormed(fileId);
        return files.resolve(fileId);
    }

    private static Measure measure(Path file) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        return new Measure(attributes.size(), attributes.lastModifiedTime(), Disk.checksum(file));
    }

    private static boolean matches(Measure measure, DataFile file) {
        return measure.bytes() == file.bytes() && measure.checksum() == file.checksum();
    }

    private static TagusException missing(String fileId) {
        return ErrorCode.BACKEND_FAILED.error("File %s is missing on the backend", fileId);
    }
}
