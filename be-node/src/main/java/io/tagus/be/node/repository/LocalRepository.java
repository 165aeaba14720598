package io.tagus.be.node.repository;

import io.tagus.be.api.file.FileIds;
import io.tagus.be.api.repository.RepositoryLocation;
import io.tagus.be.api.repository.StoredObject;
import io.tagus.be.node.store.Disk;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** A repository in a folder under {@code repository_root}. Below that root, no symbolic link is followed. */
final class LocalRepository implements Repository {
    private static final String UNFINISHED = "unfinished/";

    private final RepositoryLocation.Local location;
    private final RandomGenerator random;

    LocalRepository(RepositoryLocation.Local location, RandomGenerator random) {
        this.location = location;
        this.random = random;
    }

    @Override
    public void put(String key, Path file) {
        try (InputStream bytes = Files.newInputStream(file)) {
            write(key, bytes, true);
        } catch (IOException e) {
            throw failed("write", key, e);
        }
    }

    @Override
    public void put(String key, byte[] bytes) {
        try {
            write(key, new ByteArrayInputStream(bytes), true);
        } catch (IOException e) {
            throw failed("write", key, e);
        }
    }

    @Override
    public boolean create(String key, byte[] bytes) {
        try {
            return write(key, new ByteArrayInputStream(bytes), false);
        } catch (IOException e) {
            throw failed("write", key, e);
        }
    }

    private boolean write(String key, InputStream bytes, boolean replace) throws IOException {
        Path target = path(key);
        Path draft = path(UNFINISHED
                + Long.toHexString(random.nextLong())
                + FileIds.namedIn(key).stream().findFirst().map(id -> "." + id).orElse(""));
        Path folder = createFolders(target.resolveSibling(""));
        createFolders(draft.resolveSibling(""));
        try {
            Files.copy(bytes, draft);
            Disk.force(draft);
            if (replace) {
                Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            } else {
                // Unlike a rename, a link fails if the name is taken.
                Files.createLink(target, draft);
            }
            Disk.force(folder);
            return true;
        } catch (FileAlreadyExistsException e) {
            return false;
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static Path createFolders(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            Path parent = createFolders(folder.resolveSibling(""));
            Files.createDirectories(folder);
            Disk.force(parent);
        }
        return folder;
    }

    @Override
    public Optional<byte[]> find(String key) {
        try (InputStream bytes = Files.newInputStream(path(key), LinkOption.NOFOLLOW_LINKS)) {
            return Optional.of(bytes.readAllBytes());
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw failed("read", key, e);
        }
    }

    @Override
    public byte[] read(String key, long offset, int length) {
        try (FileChannel file = FileChannel.open(path(key), StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS)) {
            ByteBuffer range = ByteBuffer.allocate(length);
            while (range.hasRemaining()) {
                if (file.read(range, offset + range.position()) < 0) {
                    throw RepositoryErrors.truncated(location.name(), key);
                }
            }
            return range.array();
        } catch (IOException e) {
            throw failedToRead(key, e);
        }
    }

    @Override
    public List<StoredObject> list(String folder) {
        try (Stream<Path> entries = Files.list(path(folder))) {
            List<StoredObject> objects = new ArrayList<>();
            for (Path entry : entries.sorted().toList()) {
                // One that is deleted meanwhile is left out.
                long bytes = entry.toFile().length();
                if (Files.isRegularFile(entry, LinkOption.NOFOLLOW_LINKS)) {
                    objects.add(new StoredObject(folder + entry.getFileName(), bytes));
                }
            }
            return objects;
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (IOException e) {
            throw failed("list", folder, e);
        }
    }

    @Override
    public void delete(List<String> keys) {
        List<Path> folders = new ArrayList<>();
        for (String key : keys) {
            try {
                Path path = path(key);
                if (Files.deleteIfExists(path)) {
                    folders.add(path.resolveSibling(""));
                }
            } catch (IOException e) {
                throw failed("delete", key, e);
            }
        }
        for (Path folder : folders.stream().distinct().toList()) {
            try {
                Disk.force(folder);
            } catch (IOException e) {
                throw failed("delete from", folder.getFileName() + "/", e);
            }
        }
    }

    @Override
    public void discardUnfinished() {
        delete(list(UNFINISHED).stream().map(StoredObject::key).toList());
    }

    @Override
    public List<String> unfinishedFiles() {
        return list(UNFINISHED).stream()
                .flatMap(draft -> FileIds.namedIn(draft.key()).stream())
                .toList();
    }

    @Override
    public void discardUnfinished(Set<String> fileIds) {
        delete(list(UNFINISHED).stream()
                .map(StoredObject::key)
                .filter(key -> FileIds.namedIn(key).stream().anyMatch(fileIds::contains))
                .toList());
    }

    /** Checked on every use, since a link can appear at any time. */
    private Path path(String key) {
        Path path = Path.of(location.root());
        for (String step : (location.folder() + "/" + key).split("/", 0)) {
            path = path.resolve(step);
            if (step.isEmpty() || step.equals("..") || Files.isSymbolicLink(path)) {
                throw ErrorCode.REPOSITORY.error(
                        "Repository '%s' may not leave repository_root, but the path to '%s' has a symbolic link or '..'. "
                                + "Use a plain folder under repository_root.",
                        location.name(), key);
            }
        }
        return path;
    }

    private TagusException failedToRead(String key, IOException cause) {
        return cause instanceof NoSuchFileException
                ? RepositoryErrors.missing(location.name(), key)
                : failed("read", key, cause);
    }

    private TagusException failed(String action, String key, IOException cause) {
        return RepositoryErrors.failed(location.name(), action, key, Disk.reason(cause));
    }
}
