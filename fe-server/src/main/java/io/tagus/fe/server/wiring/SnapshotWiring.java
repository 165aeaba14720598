package io.tagus.fe.server.wiring;

import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.cluster.repair.WritePath;
import io.tagus.fe.cluster.snapshot.Backups;
import io.tagus.fe.cluster.snapshot.CacheSweeper;
import io.tagus.fe.cluster.snapshot.CatalogBackups;
import io.tagus.fe.cluster.snapshot.CatalogRestores;
import io.tagus.fe.cluster.snapshot.Mounter;
import io.tagus.fe.cluster.snapshot.Repositories;
import io.tagus.fe.cluster.snapshot.Restores;
import io.tagus.fe.cluster.snapshot.SnapshotJobs;
import io.tagus.fe.cluster.snapshot.TableMounter;
import io.tagus.fe.cluster.table.ReplicaPlacer;
import io.tagus.fe.cluster.table.TableCreator;
import io.tagus.fe.engine.statement.Handlers;
import io.tagus.fe.engine.statement.snapshot.CatalogBackupStatements;
import io.tagus.fe.engine.statement.snapshot.SnapshotHandlers;
import io.tagus.fe.engine.statement.snapshot.SnapshotListings;
import io.tagus.fe.parser.statement.Show;
import io.tagus.fe.parser.statement.SnapshotStatement;
import java.time.Duration;

/** Builds repositories, backups and restores, and their statements. */
final class SnapshotWiring {
    private SnapshotWiring() {}

    static void wire(Core core, WritePath writePath) {
        Sequencer sequencer = core.sequencer();
        Cluster cluster = core.cluster();
        Repositories repositories = new Repositories(sequencer, cluster, core.locations(), core.random());
        SnapshotJobs jobs = new SnapshotJobs(
                sequencer, repositories, core.jobs().executor("snapshot"), core.clock(), core.jobs()::isStopping);
        core.jobs().whenLeading(jobs::noteInterrupted);
        core.jobs().every("snapshots", () -> Duration.ofSeconds(1), jobs::settle);
        core.jobs().every("caches", () -> Duration.ofSeconds(1), new CacheSweeper(sequencer, cluster)::sweep);
        ReplicaPlacer placer = new ReplicaPlacer(cluster, core.settings());
        TableCreator creator = new TableCreator(placer, core.settings());
        Mounter mounter = new TableMounter(placer, cluster, core.settings());
        SnapshotHandlers statements = new SnapshotHandlers(
                repositories,
                new Backups(sequencer, cluster, repositories, jobs),
                new Restores(sequencer, cluster, repositories, jobs, creator, writePath, mounter, core.clock()),
                jobs);
        Handlers handlers = core.handlers();
        handlers.addDdl(SnapshotStatement.CreateRepository.class, statements::createRepository);
        handlers.addDdl(SnapshotStatement.DropRepository.class, statements::dropRepository);
        handlers.addDdl(SnapshotStatement.DropSnapshot.class, statements::dropSnapshot);
        handlers.addDdl(SnapshotStatement.Backup.class, statements::backUp);
        handlers.addDdl(SnapshotStatement.Restore.class, statements::restore);
        handlers.addDdl(SnapshotStatement.CancelJob.class, statements::cancel);

        SnapshotListings listings = new SnapshotListings(repositories, jobs);
        core.listings().register(Show.Kind.REPOSITORIES, listings::repositories);
        core.listings().register(Show.Kind.SNAPSHOT, listings::snapshots);
        core.listings().register(Show.Kind.BACKUP, listings::backups);
        core.listings().register(Show.Kind.RESTORE, listings::restores);
    }

    static void wireCatalogBackups(Core core, WritePath writePath, CatalogBackups backups) {
        CatalogBackupStatements statements = new CatalogBackupStatements(
                backups, new CatalogRestores(core.sequencer(), core.cluster(), backups, writePath));
        core.handlers().addDdl(SnapshotStatement.BackUpCatalog.class, statements::backUp);
        core.handlers().addDdl(SnapshotStatement.RestoreCatalog.class, statements::restore);
        core.handlers().addDdl(SnapshotStatement.DropCatalogBackup.class, statements::drop);
        core.listings().register(Show.Kind.CATALOG_BACKUP, statements::list);
    }
}
