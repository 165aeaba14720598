package io.tagus.fe.server.wiring;

import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Setting;
import io.tagus.common.settings.Settings;
import io.tagus.fe.catalog.CatalogStore;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.SharedStore;
import io.tagus.fe.catalog.store.CatalogDump;
import io.tagus.fe.catalog.store.H2CatalogStore;
import io.tagus.fe.catalog.store.PostgresAddress;
import io.tagus.fe.catalog.store.PostgresCatalogStore;
import io.tagus.fe.cluster.frontend.Election;
import io.tagus.fe.cluster.frontend.Frontends;
import io.tagus.fe.cluster.frontend.SoleFrontend;
import io.tagus.fe.cluster.snapshot.CatalogBackups;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Opens the catalog: the data folder's own, or the PostgreSQL database that several frontends may share. */
public final class CatalogWiring {
    private static final Setting<String> URL = Setting.text(
            "meta_url", "", "The PostgreSQL database that holds the catalog; empty for a catalog in the data folder.");
    private static final Setting<String> USER = Setting.text("meta_user", "", "The user in the database of meta_url.");
    private static final Setting<String> PASSWORD = Setting.text("meta_password", "", "The password of meta_user.");

    static final List<Setting<?>> SETTINGS = List.of(URL, USER, PASSWORD, Election.LEASE);

    /** @param election null unless the catalog is shared */
    record Opened(
            CatalogStore store,
            Sequencer sequencer,
            Frontends frontends,
            @Nullable Election election) {}

    private CatalogWiring() {}

    static Opened open(DataFolder folder, ServerOptions options, Surroundings outside, Settings settings, Jobs jobs) {
        if (!settings.get(URL).isEmpty()) {
            return shared(folder, options, outside, settings, jobs);
        }
        if (folder.gaveUpCatalog()) {
            throw ErrorCode.INVALID.error(
                    "The catalog of the data folder '%s' has been moved to PostgreSQL. Set meta_url.",
                    options.dataFolder());
        }
        CatalogStore store =
                jobs.closeOnStop(outside.store().apply(new H2CatalogStore(folder.catalog(), outside.random())));
        Sequencer sequencer = new Sequencer(store, outside.clock());
        return new Opened(store, sequencer, new SoleFrontend(sequencer, outside.clock()), null);
    }

    private static Opened shared(
            DataFolder folder, ServerOptions options, Surroundings outside, Settings settings, Jobs jobs) {
        if (folder.holdsCatalog()) {
            throw ErrorCode.INVALID.error(
                    "The data folder '%s' has a catalog of its own. Move it with 'tagus move-catalog', or start without meta_url.",
                    options.dataFolder());
        }
        Duration lease = Duration.ofSeconds(settings.get(Election.LEASE));
        SharedStore shared = new PostgresCatalogStore(address(settings), lease, outside.random());
        CatalogStore store = jobs.closeOnStop(outside.store().apply(shared));
        Sequencer sequencer = new Sequencer(store, outside.clock(), shared.readAfter(0));
        Election election = new Election(shared, sequencer, lease, outside.clock(), jobs::lead);
        sequencer.shareWith(election);
        jobs.follow();
        jobs.everywhere("election", () -> Election.INTERVAL, election::round);
        if (options.embeds()) {
            awaitLease(election, lease);
        }
        return new Opened(store, sequencer, election, election);
    }

    /** Embedded backends live and die with their frontend, so it must lead. The lease may be that of its last run. */
    private static void awaitLease(Election election, Duration lease) {
        long deadline = System.nanoTime() + lease.plus(Election.INTERVAL).toNanos();
        for (election.round(); !election.leads(); election.round()) {
            if (System.nanoTime() - deadline > 0) {
                throw ErrorCode.INVALID.error(
                        "Another frontend leads this catalog. Run 'tagus frontend' to follow it: one with embedded backends must lead.");
            }
            LockSupport.parkNanos(Election.INTERVAL.toNanos());
        }
    }

    /** Moves a stopped server's catalog to the database that the settings name, and returns how many rows it has. */
    public static int move(Path dataFolder, Map<String, String> given, Surroundings outside) {
        Settings settings = new Settings(Frontend.knownSettings(), given);
        if (settings.get(URL).isEmpty()) {
            throw ErrorCode.INVALID.error(
                    "The setting meta_url is missing. Name the PostgreSQL database in conf/fe.conf, or with --set.");
        }
        try (DataFolder folder = DataFolder.open(dataFolder)) {
            if (!folder.holdsCatalog()) {
                throw ErrorCode.INVALID.error("The data folder '%s' has no catalog to move", dataFolder);
            }
            CatalogStore.Loaded catalog;
            try (CatalogStore own = new H2CatalogStore(folder.catalog(), outside.random())) {
                catalog = own.load();
            }
            PostgresCatalogStore.copyInto(address(settings), catalog);
            folder.giveUpCatalog();
            return catalog.entities().size();
        } catch (IOException e) {
            throw ErrorCode.STORAGE.causedBy(e, "Cannot unlock the data folder '%s'", dataFolder);
        }
    }

    /** Makes a stopped server's catalog from a backup, in place of one that is lost. Returns how many rows it has. */
    public static int restore(Path dataFolder, Path backup, Map<String, String> given, Surroundings outside) {
        Settings settings = new Settings(Frontend.knownSettings(), given);
        CatalogStore.Loaded catalog =
                CatalogDump.read(backup).successor(outside.clock().instant());
        try (DataFolder folder = DataFolder.open(dataFolder)) {
            if (folder.holdsCatalog()) {
                throw ErrorCode.INVALID.error(
                        "The data folder '%s' has a catalog. Move its folder 'catalog' away, or start the server and run RESTORE CATALOG.",
                        dataFolder);
            }
            keep(backup, CatalogBackups.Place.of(settings, dataFolder, false).folder());
            if (settings.get(URL).isEmpty()) {
                H2CatalogStore.copyInto(folder.catalog(), catalog, outside.random());
            } else {
                PostgresCatalogStore.copyInto(address(settings), catalog);
            }
            return catalog.entities().size();
        } catch (IOException e) {
            throw ErrorCode.STORAGE.causedBy(e, "Cannot write to the data folder '%s': %s", dataFolder, e);
        }
    }

    /** Among the backups it keeps its files, also on backends to which they have moved since. */
    private static void keep(Path backup, Path backups) throws IOException {
        Path kept = Files.createDirectories(backups).resolve(backup.getFileName());
        if (!Files.exists(kept)) {
            Files.copy(backup, kept);
        }
    }

    private static PostgresAddress address(Settings settings) {
        return new PostgresAddress(settings.get(URL), settings.get(USER), settings.get(PASSWORD));
    }
}
