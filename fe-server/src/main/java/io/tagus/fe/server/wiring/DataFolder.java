package io.tagus.fe.server.wiring;

import io.tagus.common.ErrorCode;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;

/** The folder that holds all of a server's data, locked against a second server. The lock dies with the process. */
final class DataFolder implements AutoCloseable {
    private final Path root;
    private final FileChannel lock;

    private DataFolder(Path root, FileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    static DataFolder open(Path root) {
        try {
            Files.createDirectories(root);
            createPrivate(root.resolve("catalog"));
            createPrivate(root.resolve("backends"));
            FileChannel lock =
                    FileChannel.open(root.resolve("tagus.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (!tryLock(lock)) {
                lock.close();
                throw ErrorCode.STORAGE.error(
                        "The data folder '%s' is in use by another server. Stop it, or choose another with --data-dir.",
                        root);
            }
            return new DataFolder(root, lock);
        } catch (IOException e) {
            throw ErrorCode.STORAGE.causedBy(
                    e, "Cannot use the data folder '%s': %s. Choose another with --data-dir.", root, reason(e));
        }
    }

    /** The catalog holds password hashes, and the backends' files are subject to rights. */
    private static void createPrivate(Path folder) throws IOException {
        if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } else {
            Files.createDirectories(folder);
        }
    }

    Path catalog() {
        return root.resolve("catalog");
    }

    Path backend(String name) {
        return root.resolve("backends").resolve(name);
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    private static boolean tryLock(FileChannel channel) throws IOException {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            return false;
        }
    }

    private static String reason(IOException e) {
        if (e instanceof AccessDeniedException) {
            return "permission denied";
        }
        return e instanceof FileAlreadyExistsException ? e.getMessage() + " is a file" : String.valueOf(e.getMessage());
    }
}
