package io.tagus.be.node.store;

import io.tagus.be.api.Authority;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** The file that says which format a backend's folder has, whose it is, and the newest epoch that it has obeyed. */
public final class Identity {
    private static final int FORMAT_VERSION = 1;

    private final Path folder;
    private final Path file;
    private String folderId;
    private @Nullable Authority owner;

    /** Whether this run has written the file, which may have had no folder id. */
    private boolean written;

    /** Reads the folder's identity, and changes nothing. A folder with no id takes the new one. */
    public Identity(Path folder, String newFolderId) {
        this.folderId = newFolderId;
        this.folder = folder;
        this.file = folder.resolve("identity");
        this.owner = Files.exists(file) ? read() : null;
    }

    public String folderId() {
        return folderId;
    }

    /** Binds the folder to the first cluster that calls, and from then on follows only that cluster's newest leader. */
    public synchronized void accept(Authority authority) {
        if (owner != null) {
            check(owner, authority);
        }
        if (!written || !authority.equals(owner)) {
            write(authority);
            written = true;
            owner = authority;
        }
    }

    /** Like {@link #accept}, for an order that destroys data: it cannot be what binds the folder. */
    public synchronized void authorize(Authority authority) {
        if (owner == null) {
            throw ErrorCode.BACKEND_FAILED.error("The backend takes no orders before its first heartbeat");
        }
        accept(authority);
    }

    private static void check(Authority owner, Authority caller) {
        if (!owner.clusterId().equals(caller.clusterId())) {
            throw ErrorCode.BACKEND_FAILED.error(
                    "The backend's folder belongs to cluster %s, not to cluster %s. "
                            + "Start it with that cluster's catalog, or give it an empty folder.",
                    owner.clusterId(), caller.clusterId());
        }
        if (caller.epoch() < owner.epoch()) {
            throw ErrorCode.BACKEND_FAILED.error(
                    "The backend follows epoch %s and refuses the older epoch %s. "
                            + "A newer frontend leads the cluster, or this catalog is an old copy.",
                    owner.epoch(), caller.epoch());
        }
    }

    private Authority read() {
        Properties values = new Properties();
        try (Reader in = Files.newBufferedReader(file)) {
            values.load(in);
            int version = Integer.parseInt(values.getProperty("format_version", ""));
            if (version > FORMAT_VERSION) {
                throw ErrorCode.STORAGE.error(
                        "The backend folder %s has format version %s, and this Tagus reads up to version %s. "
                                + "Start the newer Tagus that wrote it.",
                        folder, version, FORMAT_VERSION);
            }
            String clusterId = values.getProperty("cluster_id");
            if (clusterId == null) {
                throw unreadable(new IOException("cluster_id is missing"));
            }
            folderId = values.getProperty("folder_id", folderId);
            return new Authority(clusterId, Long.parseLong(values.getProperty("epoch", "")));
        } catch (IOException | IllegalArgumentException e) {
            throw unreadable(e);
        }
    }

    private TagusException unreadable(Exception cause) {
        return ErrorCode.STORAGE.causedBy(
                cause, "The backend's identity file %s cannot be read. Restore it from a copy of the folder.", file);
    }

    private void write(Authority authority) {
        Properties values = new Properties();
        values.setProperty("format_version", Integer.toString(FORMAT_VERSION));
        values.setProperty("cluster_id", authority.clusterId());
        values.setProperty("folder_id", folderId);
        values.setProperty("epoch", Long.toString(authority.epoch()));
        Path next = folder.resolve("identity.next");
        try {
            try (Writer out = Files.newBufferedWriter(next)) {
                values.store(out, "Tagus backend");
            }
            Disk.force(next);
            Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
            Disk.force(folder);
        } catch (IOException e) {
            throw Disk.failure("write its identity file", e);
        }
    }
}
