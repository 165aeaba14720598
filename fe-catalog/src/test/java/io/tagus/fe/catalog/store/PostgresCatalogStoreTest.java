package io.tagus.fe.catalog.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogStore;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.SharedStore;
import io.tagus.fe.catalog.Tso;
import io.tagus.fe.catalog.model.Database;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("clients")
class PostgresCatalogStoreTest extends StoreContract {
    private static final String SERVER = System.getenv("TAGUS_POSTGRES_URL");

    private final String schema = "test_" + UUID.randomUUID().toString().replace('-', '_');
    private final String url = SERVER + "&currentSchema=" + schema;
    private final PostgresAddress address = new PostgresAddress(url, "", "");

    @BeforeEach
    void createSchema() throws SQLException {
        run("CREATE SCHEMA " + schema);
    }

    @Override
    PostgresCatalogStore store() {
        return new PostgresCatalogStore(address, Duration.ofHours(1), new Random());
    }

    @Override
    void run(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute(sql.replace("$", "tagus_"));
        }
    }

    @Override
    void endLease() throws SQLException {
        run("UPDATE $header SET lease_until = '-infinity'");
    }

    @Test
    void theLeaseHasOneHolderAndIsNeverWonBack() throws SQLException {
        try (SharedStore first = store();
                SharedStore second = store()) {
            assertThat(first.tryLead()).isTrue();
            assertThat(second.tryLead()).isFalse();
            endLease();
            assertThat(first.renew(0)).as("nobody took it meanwhile").isTrue();
            assertThat(second.tryLead()).isFalse();

            endLease();
            assertThat(second.tryLead()).isTrue();
            endLease();

            assertThat(first.renew(0)).isFalse();
            assertThat(first.tryLead()).isFalse();
        }
    }

    @Test
    void aLeaderThatIsPausedInsideASaveHoldsNobodyUp() throws SQLException {
        try (SharedStore next = store();
                Connection paused = DriverManager.getConnection(url + "&ApplicationName=" + schema);
                Statement statement = paused.createStatement()) {
            run("UPDATE $header SET holder = '" + schema + "'");
            paused.setAutoCommit(false);
            statement.execute("UPDATE tagus_header SET last_tso = 99");

            assertThat(next.load().ceilings().tso()).isZero();
            assertThatThrownBy(paused::commit).isInstanceOf(SQLException.class);
        }
    }

    @Test
    void aConnectionThatBrokeWhileIdleIsReplaced() throws SQLException {
        try (SharedStore store = store()) {
            store.load();
            run(
                    "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity, $header WHERE application_name = holder");

            store.save(batch(1, List.of(SALES)));

            assertThat(store.readAfter(0).written()).containsExactly(SALES);
        }
    }

    @Test
    void aFollowerGetsWhatChangedAndTheLeadersTime() {
        try (SharedStore leader = store();
                SharedStore store = store()) {
            leader.load();
            leader.save(batch(1, List.of(database(1, "a"), database(2, "b"), database(3, "c"))));
            Sequencer follower = new Sequencer(store, Clock.systemUTC(), store.readAfter(0));
            leader.save(batch(2, List.of(database(1, "b"), database(2, "a")), 3L));
            leader.renew(7);

            SharedStore.Update update = store.readAfter(follower.watermark());
            follower.follow(update);

            assertThat(update.whole()).isFalse();
            assertThat(follower.current().databases())
                    .containsExactly((Database) database(1, "b"), (Database) database(2, "a"));
            assertThat(follower.watermark()).isEqualTo(7);
            assertThatThrownBy(() -> follower.commit(draft -> draft.put(SALES))).hasMessageContaining("does not lead");
        }
    }

    @Test
    void aFollowerThatMissedForgottenRemovalsReadsEverything() {
        try (SharedStore leader = store();
                SharedStore store = store()) {
            leader.load();
            leader.save(batch(1, List.of(SALES, database(2, "b"), database(3, "c"))));
            Sequencer follower = new Sequencer(store, Clock.systemUTC(), store.readAfter(0));
            leader.save(batch(2, List.of(), 2L));
            leader.save(batch(Tso.ofMillis(Duration.ofHours(2).toMillis()), List.of(), 3L));

            follower.follow(store.readAfter(follower.watermark()));

            assertThat(follower.current().databases()).containsExactly((Database) SALES);
        }
    }

    @Test
    void aCatalogIsCopiedOnlyWhereNoneIsInUse() {
        CatalogStore.Ceilings ceilings = new CatalogStore.Ceilings(5, 6);
        PostgresCatalogStore.copyInto(
                address, new CatalogStore.Loaded("c", 3, ceilings, List.of(database(2, "stale"))));
        CatalogStore.Loaded catalog = new CatalogStore.Loaded("c", 4, ceilings, List.of(SALES));
        PostgresCatalogStore.copyInto(address, catalog);

        try (CatalogStore store = store()) {
            assertThat(store.load()).isEqualTo(new CatalogStore.Loaded("c", 5, ceilings, List.of(SALES)));
        }
        assertThatThrownBy(() -> PostgresCatalogStore.copyInto(address, catalog))
                .hasMessageContaining("already holds a catalog");
    }

    @Test
    void noErrorQuotesThePassword() {
        for (String bad : List.of(
                "postgresql://me:hunter2@127.0.0.1/db",
                SERVER.replace("?", "&password=hunter2&"),
                SERVER + ";password=hunter2",
                SERVER + "?password=hunter2",
                SERVER.replace("user=tagus", "user=nobody&password=hunter2"))) {
            assertThatThrownBy(() -> new PostgresCatalogStore(
                            new PostgresAddress(bad, "", ""), Duration.ofHours(1), new Random()))
                    .isInstanceOf(TagusException.class)
                    .hasMessageNotContaining("hunter2");
        }
    }

    @Test
    void workThatAnErrorCutShortIsNotCommittedWithTheNext() {
        try (PostgresLine line = new PostgresLine(address.source(schema))) {
            PostgresLine.Work<Boolean> half = connection -> {
                PostgresLine.update(connection, "CREATE TABLE half (a INT)");
                throw new StackOverflowError();
            };
            assertThatThrownBy(() -> line.transaction(half)).isInstanceOf(StackOverflowError.class);

            String lookup = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()";
            List<String> tables =
                    line.transaction(connection -> PostgresLine.query(connection, lookup, row -> row.getString(1)));
            assertThat(tables).isEmpty();
        }
    }
}
