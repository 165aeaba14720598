package io.tagus.fe.server.wiring;

import io.tagus.common.settings.Setting;
import io.tagus.common.settings.Settings;
import io.tagus.fe.catalog.data.ExpireLabels;
import io.tagus.fe.cluster.repair.RepairSettings;
import io.tagus.fe.cluster.snapshot.CatalogBackups;
import io.tagus.fe.cluster.table.TableCreator;
import io.tagus.fe.engine.query.Queries;
import io.tagus.fe.engine.statement.write.StreamLoads;
import io.tagus.fe.engine.statement.write.WriteStatements;
import io.tagus.fe.engine.write.AutoPartitions;
import io.tagus.fe.engine.write.TwoPhaseCommit;
import io.tagus.fe.engine.write.Writes;
import io.tagus.fe.engine.write.compaction.Compactor;
import io.tagus.fe.engine.write.files.FileCollector;
import io.tagus.fe.engine.write.files.Operations;
import io.tagus.fe.engine.write.files.RepairAccess;
import io.tagus.fe.engine.write.files.Replicator;
import io.tagus.fe.engine.write.files.SharedCollector;
import io.tagus.fe.engine.write.files.Turns;
import io.tagus.fe.engine.write.files.WriteSettings;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Builds transactions, the write statements, compaction, file collection and repair. */
public final class WriteWiring {
    public static final List<Setting<?>> SETTINGS = Stream.concat(
                    WriteSettings.ALL.stream(), RepairSettings.ALL.stream())
            .toList();

    private WriteWiring() {}

    /** For a server whose catalog backups are beside its default repositories. */
    public static Writes wire(Core core, Queries queries) {
        return wire(
                core,
                queries,
                CatalogBackups.Place.of(
                        core.settings(), core.locations().root().resolve("..").normalize(), false));
    }

    static Writes wire(Core core, Queries queries, CatalogBackups.Place catalogBackups) {
        CatalogBackups backups = new CatalogBackups(catalogBackups, core.sequencer());
        Settings settings = core.settings();
        Operations operations = new Operations(settings, core.clock(), core.random());
        Turns turns = new Turns(settings);
        Compactor compactor = new Compactor(core.sequencer(), core.cluster(), settings, operations, turns);
        FileCollector collector = new FileCollector(core.sequencer(), core.cluster(), operations, backups::keptFiles);
        Writes writes = new Writes(
                core.sequencer(),
                core.cluster(),
                queries,
                operations,
                turns,
                compactor,
                new AutoPartitions(core.sequencer(), new TableCreator(core.cluster(), settings), settings),
                core.jobs().executor("resolve"));
        WriteStatements.register(core.handlers(), queries, writes);

        TwoPhaseCommit twoPhase = new TwoPhaseCommit(core.sequencer(), new Replicator(core.cluster()), writes);
        StreamLoads.register(core.handlers(), queries, writes, twoPhase);
        SharedCollector shared = new SharedCollector(core.sequencer(), core.cluster(), operations, backups::keptFiles);
        RepairAccess writePath = new RepairAccess(turns, collector, shared);
        RepairWiring.wire(core, writePath);
        SnapshotWiring.wire(core, writePath);
        SnapshotWiring.wireCatalogBackups(core, writePath, backups);

        Jobs jobs = core.jobs();
        jobs.every(
                "compaction",
                () -> Duration.ofSeconds(settings.get(WriteSettings.COMPACTION_INTERVAL)),
                compactor::round);
        jobs.every("collection", () -> Duration.ofSeconds(settings.get(WriteSettings.COLLECTION_INTERVAL)), () -> {
            collector.collect();
            shared.collect();
        });
        jobs.every(
                "labels",
                () -> Duration.ofMinutes(1),
                () -> core.sequencer().commit(new ExpireLabels(settings.get(WriteSettings.LABEL_KEEP))));
        jobs.every("prepared-loads", () -> Duration.ofSeconds(10), twoPhase::expire);
        return writes;
    }
}
