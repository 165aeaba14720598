package io.tagus.fe.catalog.store;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogStore;
import io.tagus.fe.catalog.model.Entity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.random.RandomGenerator;
import org.h2.jdbcx.JdbcDataSource;
import org.jspecify.annotations.Nullable;

/** Keeps the catalog in an H2 file: a header row, and a row of JSON for each entity. */
public final class H2CatalogStore implements CatalogStore {

    private static final String FILE = "catalog.mv.db";

    private final Path folder;
    private final RandomGenerator random;
    private final EntityCodec codec = new EntityCodec();
    private @Nullable Connection connection;
    private long epoch;

    /** @param random names the cluster, if the folder holds no catalog yet */
    public H2CatalogStore(Path folder, RandomGenerator random) {
        if (folder.toAbsolutePath().toString().contains(";")) {
            throw ErrorCode.INVALID.error("The data folder '%s' has a ';' in its path. Choose another.", folder);
        }
        this.folder = folder;
        this.random = random;
    }

    /** Makes a catalog in a folder that has none. It is built aside, so that a crash leaves no empty one. */
    public static void copyInto(Path folder, Loaded catalog, RandomGenerator random) throws IOException {
        Path aside = Files.createTempDirectory(folder, "unfinished");
        fill(aside, catalog, random);
        Files.move(aside.resolve(FILE), folder.resolve(FILE));
        Files.delete(aside);
    }

    private static void fill(Path folder, Loaded catalog, RandomGenerator random) {
        try (H2CatalogStore store = new H2CatalogStore(folder, random)) {
            store.load();
            try (PreparedStatement update =
                    store.open().prepareStatement("UPDATE header SET cluster_id = ?, epoch = ?")) {
                update.setString(1, catalog.clusterId());
                update.setLong(2, catalog.epoch());
                update.executeUpdate();
            }
            store.epoch = catalog.epoch();
            store.save(new Batch(catalog.ceilings(), catalog.entities(), List.of()));
        } catch (SQLException e) {
            throw ErrorCode.STORAGE.causedBy(e, "Cannot write the catalog in '%s': %s", folder, firstLine(e));
        }
    }

    @Override
    public synchronized Loaded load() {
        close();
        try {
            Connection opened = connect();
            connection = opened;
            Loaded loaded = read(opened);
            epoch = loaded.epoch();
            try (PreparedStatement update = opened.prepareStatement("UPDATE header SET epoch = ?")) {
                update.setLong(1, epoch);
                update.executeUpdate();
            }
            commitDurably(opened);
            return loaded;
        } catch (SQLException e) {
            throw ErrorCode.STORAGE.causedBy(e, "Cannot open the catalog in '%s': %s", folder, firstLine(e));
        }
    }

    @Override
    public synchronized void save(Batch batch) {
        Connection open = open();
        try {
            writeHeader(open, batch.ceilings());
            writeEntities(open, batch);
            commitDurably(open);
        } catch (SQLException e) {
            throw ErrorCode.STORAGE.causedBy(e, "cannot write to '%s': %s", folder, firstLine(e));
        }
    }

    @Override
    public synchronized List<Entity> read(Collection<Long> ids) {
        try (PreparedStatement select = open().prepareStatement("SELECT kind, body FROM entities WHERE id = ?")) {
            List<Entity> entities = new ArrayList<>();
            for (long id : ids) {
                select.setLong(1, id);
                try (ResultSet row = select.executeQuery()) {
                    if (row.next()) {
                        entities.add(codec.decode(id, row.getString(1), row.getString(2)));
                    }
                }
            }
            return entities;
        } catch (SQLException e) {
            throw ErrorCode.STORAGE.causedBy(e, "Cannot read the catalog in '%s': %s", folder, firstLine(e));
        }
    }

    private Connection open() {
        Connection open = connection;
        if (open == null) {
            throw ErrorCode.STORAGE.error("the catalog in '%s' is closed", folder);
        }
        return open;
    }

    @Override
    public synchronized void close() {
        Connection open = connection;
        connection = null;
        if (open != null) {
            try {
                open.close();
            } catch (SQLException e) {
                throw ErrorCode.STORAGE.causedBy(e, "Cannot close the catalog in '%s': %s", folder, firstLine(e));
            }
        }
    }

    /**
     * WRITE_DELAY=0 turns off H2's background writer. With it, CHECKPOINT SYNC can return before a commit that the writer
     * has taken is in the file, and a file that both wrote can open as an empty database after a crash.
     */
    private Connection connect() throws SQLException {
        JdbcDataSource source = new JdbcDataSource();
        source.setURL("jdbc:h2:file:" + folder.toAbsolutePath().resolve("catalog")
                + ";DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0;WRITE_DELAY=0");
        Connection opened = source.getConnection();
        opened.setAutoCommit(false);
        return opened;
    }

    private Loaded read(Connection open) throws SQLException {
        try (Statement statement = open.createStatement()) {
            statement.execute("CREATE TABLE IF NOT EXISTS header (format_version INT NOT NULL,"
                    + " cluster_id VARCHAR NOT NULL, epoch BIGINT NOT NULL,"
                    + " last_id BIGINT NOT NULL, last_tso BIGINT NOT NULL)");
            checkOrStartFormat(open, statement);
            try (ResultSet header = statement.executeQuery("SELECT cluster_id, epoch, last_id, last_tso FROM header")) {
                header.next();
                Ceilings ceilings = new Ceilings(header.getLong(3), header.getLong(4));
                return new Loaded(header.getString(1), header.getLong(2) + 1, ceilings, readEntities(open));
            }
        }
    }

    private void checkOrStartFormat(Connection open, Statement statement) throws SQLException {
        try (ResultSet header = statement.executeQuery("SELECT format_version FROM header")) {
            if (header.next()) {
                CatalogFormat.check(header.getInt(1), "'" + folder + "'");
                statement.execute("UPDATE header SET format_version = " + CatalogFormat.VERSION);
                return;
            }
        }
        statement.execute("CREATE TABLE IF NOT EXISTS entities"
                + " (id BIGINT PRIMARY KEY, kind VARCHAR NOT NULL, body VARCHAR NOT NULL)");
        try (PreparedStatement insert = open.prepareStatement("INSERT INTO header VALUES (?, ?, 0, ?, 0)")) {
            insert.setInt(1, CatalogFormat.VERSION);
            insert.setLong(3, CatalogFormat.FIRST_CEILING);
            insert.setString(2, new UUID(random.nextLong(), random.nextLong()).toString());
            insert.executeUpdate();
        }
    }

    private List<Entity> readEntities(Connection open) throws SQLException {
        List<Entity> entities = new ArrayList<>();
        try (Statement statement = open.createStatement();
                ResultSet rows = statement.executeQuery("SELECT id, kind, body FROM entities ORDER BY id")) {
            while (rows.next()) {
                entities.add(codec.decode(rows.getLong(1), rows.getString(2), rows.getString(3)));
            }
        }
        return entities;
    }

    private void writeHeader(Connection open, Ceilings ceilings) throws SQLException {
        try (PreparedStatement update =
                open.prepareStatement("UPDATE header SET last_id = ?, last_tso = ? WHERE epoch = ?")) {
            update.setLong(1, ceilings.id());
            update.setLong(2, ceilings.tso());
            update.setLong(3, epoch);
            if (update.executeUpdate() != 1) {
                throw ErrorCode.STORAGE.error("another frontend has taken over the catalog in '%s'", folder);
            }
        }
    }

    private void writeEntities(Connection open, Batch batch) throws SQLException {
        try (PreparedStatement merge = open.prepareStatement("MERGE INTO entities KEY (id) VALUES (?, ?, ?)");
                PreparedStatement delete = open.prepareStatement("DELETE FROM entities WHERE id = ?")) {
            for (Entity entity : batch.written()) {
                merge.setLong(1, entity.id());
                merge.setString(2, codec.kind(entity));
                merge.setString(3, codec.body(entity));
                merge.executeUpdate();
            }
            for (long id : batch.removed()) {
                delete.setLong(1, id);
                delete.executeUpdate();
            }
        }
    }

    /** H2 does not sync on commit. */
    private static void commitDurably(Connection open) throws SQLException {
        open.commit();
        try (Statement statement = open.createStatement()) {
            statement.execute("CHECKPOINT SYNC");
        }
    }

    /** H2 puts the failed statement on later lines. */
    private static String firstLine(SQLException e) {
        return String.valueOf(e.getMessage()).lines().findFirst().orElse("");
    }
}
