package io.tagus.fe.catalog.store;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogStore;
import io.tagus.fe.catalog.model.Binned;
import io.tagus.fe.catalog.model.Entity;
import io.tagus.fe.catalog.model.Incarnation;
import io.tagus.fe.catalog.model.SharedStorage;
import io.tagus.fe.catalog.model.Tablet;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * A catalog as one file: lines of text in gzip, whose checksum and length show damage. The first has the format version, the
 * cluster's id, the epoch and the TSO. Each of the others has an entity's id, its kind and its JSON.
 */
public record CatalogDump(String clusterId, long epoch, long tso, List<Entity> entities) {
    private static final String MARK = "tagus-catalog";

    public void write(OutputStream bytes) throws IOException {
        EntityCodec codec = new EntityCodec();
        try (Writer out =
                new BufferedWriter(new OutputStreamWriter(new GZIPOutputStream(bytes), StandardCharsets.UTF_8))) {
            out.write(MARK + " " + CatalogFormat.VERSION + " " + clusterId + " " + epoch + " " + tso + "\n");
            for (Entity entity : entities) {
                out.write(entity.id() + " " + codec.kind(entity) + " " + codec.body(entity) + "\n");
            }
        }
    }

    public static CatalogDump read(Path file) {
        EntityCodec codec = new EntityCodec();
        try (InputStream bytes = Files.newInputStream(file);
                BufferedReader in =
                        new BufferedReader(new InputStreamReader(new GZIPInputStream(bytes), StandardCharsets.UTF_8))) {
            String[] header = String.valueOf(in.readLine()).split(" ", -1);
            if (!header[0].equals(MARK)) {
                throw new IOException("It has no header");
            }
            CatalogFormat.check(Integer.parseInt(header[1]), "'" + file.getFileName() + "'");
            List<Entity> entities = new ArrayList<>();
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                String[] row = line.split(" ", 3);
                entities.add(codec.decode(Long.parseLong(row[0]), row[1], row[2]));
            }
            return new CatalogDump(header[2], Long.parseLong(header[3]), Long.parseLong(header[4]), entities);
        } catch (FileSystemException e) {
            throw ErrorCode.STORAGE.causedBy(
                    e, "The catalog backup '%s' does not exist, or may not be read", file.getFileName());
        } catch (IOException | NumberFormatException | ArrayIndexOutOfBoundsException e) {
            // The cause could quote a row, which may hold a key.
            throw ErrorCode.STORAGE.error(
                    "'%s' is no catalog backup, or is truncated or altered. Put back an intact copy.",
                    file.getFileName());
        }
    }

    /** It looks through all of them. */
    public <E extends Entity> Optional<E> find(Class<E> kind, long id) {
        return entities.stream()
                .filter(entity -> entity.id() == id && kind.isInstance(entity))
                .map(kind::cast)
                .findFirst();
    }

    /** With those in the recycle bin. */
    public Stream<Tablet> tablets() {
        return entities.stream()
                .map(entity -> entity instanceof Binned binned ? binned.entity() : entity)
                .filter(Tablet.class::isInstance)
                .map(Tablet.class::cast);
    }

    /**
     * What a new store starts with, in place of a catalog that is lost. That one went on after the backup, so its epoch and its
     * ids are passed by a wide margin. Every backend counts as restarted, which has its files compared.
     */
    public CatalogStore.Loaded successor(Instant now) {
        long nextEpoch = Math.max(epoch + 1, now.getEpochSecond());
        long lastId = entities.stream().mapToLong(Entity::id).max().orElse(CatalogFormat.FIRST_CEILING);
        List<Entity> next = entities.stream()
                .map(entity -> {
                    if (entity instanceof Incarnation run) {
                        return new Incarnation(run.id(), run.nodeId(), "", run.folderIds());
                    }
                    return entity instanceof SharedStorage storage
                            ? new SharedStorage(storage.id(), storage.location(), nextEpoch)
                            : entity;
                })
                .toList();
        return new CatalogStore.Loaded(
                clusterId, nextEpoch, new CatalogStore.Ceilings(lastId + now.getEpochSecond(), tso), next);
    }
}
