package io.tagus.fe.engine.statement.snapshot;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.catalog.model.Repository;
import io.tagus.fe.catalog.model.SnapshotJob;
import io.tagus.fe.cluster.snapshot.Backups;
import io.tagus.fe.cluster.snapshot.Repositories;
import io.tagus.fe.cluster.snapshot.RestoreOptions;
import io.tagus.fe.cluster.snapshot.Restores;
import io.tagus.fe.cluster.snapshot.Selection;
import io.tagus.fe.cluster.snapshot.SnapshotJobs;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.parser.statement.SnapshotStatement;

/** The statements that change repositories and snapshots. */
public record SnapshotHandlers(Repositories repositories, Backups backups, Restores restores, SnapshotJobs jobs) {
    public Result createRepository(SnapshotStatement.CreateRepository statement, Execution execution) {
        execution.access().check(Grant.Privilege.ADMIN);
        Repository.Type type =
                switch (statement.type()) {
                    case "LOCAL" -> Repository.Type.LOCAL;
                    case "S3" -> Repository.Type.S3;
                    default ->
                        throw ErrorCode.UNSUPPORTED.error(
                                "A repository WITH %s is not supported. Use S3 or LOCAL.", statement.type());
                };
        repositories.create(statement.name(), type, statement.location(), statement.properties(), statement.readOnly());
        return Result.ok();
    }

    public Result dropRepository(SnapshotStatement.DropRepository statement, Execution execution) {
        execution.access().check(Grant.Privilege.ADMIN);
        repositories.drop(statement.name());
        return Result.ok();
    }

    public Result dropSnapshot(SnapshotStatement.DropSnapshot statement, Execution execution) {
        execution.access().check(Grant.Privilege.ADMIN);
        repositories.dropSnapshot(
                Repositories.named(execution.state(), statement.repository()),
                statement.snapshot(),
                execution::checkCancelled,
                execution::warn);
        return Result.ok();
    }

    public Result backUp(SnapshotStatement.Backup statement, Execution execution) {
        String database = execution.database(statement.snapshot().database());
        execution.access().check(Grant.Privilege.LOAD, database);
        execution.access().check(Grant.Privilege.SELECT, database);
        backups.start(
                new Backups.Request(
                        database,
                        statement.snapshot().name(),
                        statement.repository(),
                        selection(statement.tables()),
                        statement.properties(),
                        execution.access()),
                execution::warn);
        return Result.ok();
    }

    public Result restore(SnapshotStatement.Restore statement, Execution execution) {
        String database = execution.database(statement.snapshot().database());
        execution.access().check(Grant.Privilege.LOAD, database);
        execution.access().check(Grant.Privilege.CREATE, database);
        restores.start(new Restores.Request(
                database,
                statement.snapshot().name(),
                statement.repository(),
                selection(statement.tables()),
                RestoreOptions.of(statement.properties()),
                execution.access(),
                view -> new ViewRights(execution.access(), view).check()));
        return Result.ok();
    }

    public Result cancel(SnapshotStatement.CancelJob statement, Execution execution) {
        String database = execution.database(statement.database());
        execution.access().check(Grant.Privilege.LOAD, database);
        jobs.cancel(database, statement.restore() ? SnapshotJob.Kind.RESTORE : SnapshotJob.Kind.BACKUP);
        return Result.ok();
    }

    private static Selection selection(SnapshotStatement.Tables tables) {
        return new Selection(
                tables.exclude(),
                tables.items().stream()
                        .map(item -> new Selection.Item(item.table(), item.partitions(), item.alias()))
                        .toList());
    }
}
