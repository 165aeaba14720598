package io.tagus.fe.catalog.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tagus.fe.catalog.CatalogStore;
import io.tagus.fe.catalog.model.Database;
import io.tagus.fe.catalog.model.Entity;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import org.h2.mvstore.FileStore;
import org.h2.mvstore.MVStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class H2CatalogStoreTest {
    private static final Entity SALES = new Database(1, "sales", null, Map.of());

    @TempDir
    private Path folder;

    private H2CatalogStore store() {
        return new H2CatalogStore(folder, new Random(1));
    }

    private static CatalogStore.Batch writing(Entity entity) {
        return new CatalogStore.Batch(new CatalogStore.Ceilings(entity.id(), 1), List.of(entity), List.of());
    }

    private void saveAndThenRun(String sql) throws SQLException {
        try (H2CatalogStore store = store()) {
            store.load();
            store.save(writing(SALES));
        }
        try (Connection connection = DriverManager.getConnection("jdbc:h2:file:" + folder.resolve("catalog"));
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** A copy of the file is what kill -9 would leave. */
    @Test
    void aCommitThatTheBackgroundWriterTookIsInTheFileWhenItIsAcknowledged() throws Exception {
        try (Connection connection = DriverManager.getConnection("jdbc:h2:file:" + folder.resolve("live"));
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute("CREATE TABLE t (k INT)");
            H2CatalogStore.commitDurably(connection);
            MVStore pages = H2CatalogStore.pagesOf(connection);
            Field writer = FileStore.class.getDeclaredField("serializationExecutor");
            writer.setAccessible(true);
            CompletableFuture<Void> released = new CompletableFuture<>();
            ((Executor) writer.get(pages.getFileStore())).execute(released::join);
            statement.execute("INSERT INTO t VALUES (1)");
            connection.commit();
            FutureTask<Path> saved = new FutureTask<>(() -> {
                pages.tryCommit();
                H2CatalogStore.commitDurably(connection);
                return Files.copy(folder.resolve("live.mv.db"), folder.resolve("killed.mv.db"));
            });
            Thread saver = new Thread(saved);
            saver.start();
            try {
                await().until(() -> saved.isDone() || saver.getState() == Thread.State.WAITING);
            } finally {
                released.complete(null);
            }
            saved.get();
        }

        try (Connection connection = DriverManager.getConnection("jdbc:h2:file:" + folder.resolve("killed"));
                ResultSet rows = connection.createStatement().executeQuery("SELECT k FROM t")) {
            assertThat(rows.next()).isTrue();
        }
    }

    @Test
    void aNewerFormatIsRefused() throws SQLException {
        saveAndThenRun("UPDATE header SET format_version = 2");
        try (H2CatalogStore store = store()) {
            assertThatThrownBy(store::load).hasMessageContainingAll("format version 2", "Use a newer release");
        }
    }

    @Test
    void aDamagedRowIsNamedAndNotQuoted() throws SQLException {
        saveAndThenRun("UPDATE entities SET body = '{secret'");
        try (H2CatalogStore store = store()) {
            assertThatThrownBy(store::load)
                    .hasMessageContaining("row 1 (Database) is damaged")
                    .hasMessageNotContaining("secret")
                    .hasNoCause();
        }
    }

    @Test
    void aWriterOfAnOlderEpochSavesNothing() {
        try (H2CatalogStore old = store();
                H2CatalogStore current = store()) {
            old.load();
            current.load();
            assertThatThrownBy(() -> old.save(writing(SALES))).hasMessageContaining("taken over");
            assertThat(current.load().entities()).isEmpty();
        }
    }
}
