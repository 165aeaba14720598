package io.tagus.fe.catalog.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagus.fe.catalog.CatalogStore;
import io.tagus.fe.catalog.model.Database;
import io.tagus.fe.catalog.model.Entity;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Random;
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
