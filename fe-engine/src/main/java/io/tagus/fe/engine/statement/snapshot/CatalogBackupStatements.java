package io.tagus.fe.engine.statement.snapshot;

import io.tagus.common.TagusException;
import io.tagus.fe.catalog.Tso;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.catalog.store.CatalogDump;
import io.tagus.fe.cluster.snapshot.CatalogBackups;
import io.tagus.fe.cluster.snapshot.CatalogRestores;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.statement.show.Report;
import io.tagus.fe.parser.statement.Show;
import io.tagus.fe.parser.statement.SnapshotStatement;

/** The statements about backups of the catalog. All need ADMIN_PRIV. */
public record CatalogBackupStatements(CatalogBackups backups, CatalogRestores restores) {
    public Result backUp(SnapshotStatement.BackUpCatalog statement, Execution execution) {
        execution.access().check(Grant.Privilege.ADMIN);
        backups.backUp(statement.name());
        return Result.ok();
    }

    public Result restore(SnapshotStatement.RestoreCatalog statement, Execution execution) {
        execution.access().check(Grant.Privilege.ADMIN);
        String undo = restores.restore(statement.name());
        execution.warn(
                "The catalog that was replaced is in the backup '%s'. Drop that to free its files.".formatted(undo));
        return Result.ok();
    }

    public Result drop(SnapshotStatement.DropCatalogBackup statement, Execution execution) {
        execution.access().check(Grant.Privilege.ADMIN);
        backups.drop(statement.name());
        return Result.ok();
    }

    public Report list(Show show, Execution execution) {
        execution.access().check(Grant.Privilege.ADMIN);
        Report report = Report.of("Name", "CreateTime", "Tablets", "Status");
        for (String name : backups.names()) {
            try {
                CatalogDump dump = backups.read(name);
                report.add(
                        name,
                        SnapshotListings.time(Tso.millis(dump.tso()), execution),
                        dump.tablets().count(),
                        "OK");
            } catch (TagusException e) {
                report.add(name, null, null, "ERROR: " + e.getMessage());
            }
        }
        return report.likeOn(0, true);
    }
}
