package io.tagus.fe.parser;

import io.tagus.fe.parser.grammar.TagusSqlBaseVisitor;
import io.tagus.fe.parser.grammar.TagusSqlParser.BackupContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.CancelSnapshotJobContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.CatalogBackupContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.CreateRepositoryContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.DropRepositoryContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.DropSnapshotContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.RestoreContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.SnapshotTableContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.SnapshotTablesContext;
import io.tagus.fe.parser.statement.SnapshotStatement;
import io.tagus.fe.parser.statement.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the statements about repositories and snapshots. */
final class SnapshotBuilder extends TagusSqlBaseVisitor<Statement> {
    @Override
    public Statement visitCreateRepository(CreateRepositoryContext create) {
        return new SnapshotStatement.CreateRepository(
                Syntax.name(create.repository),
                create.READ() != null,
                Syntax.upperName(create.kind),
                Literals.string(create.STRING()),
                Syntax.properties(create.properties()));
    }

    @Override
    public Statement visitDropRepository(DropRepositoryContext drop) {
        return new SnapshotStatement.DropRepository(Syntax.name(drop.identifier()));
    }

    @Override
    public Statement visitBackup(BackupContext backup) {
        return new SnapshotStatement.Backup(
                Syntax.object(backup.objectName()),
                Syntax.name(backup.identifier()),
                tables(backup.snapshotTables()),
                Syntax.properties(backup.properties()));
    }

    @Override
    public Statement visitRestore(RestoreContext restore) {
        return new SnapshotStatement.Restore(
                Syntax.object(restore.objectName()),
                Syntax.name(restore.identifier()),
                tables(restore.snapshotTables()),
                Syntax.properties(restore.properties()));
    }

    @Override
    public Statement visitDropSnapshot(DropSnapshotContext drop) {
        return new SnapshotStatement.DropSnapshot(Syntax.name(drop.snapshot), Syntax.name(drop.repository));
    }

    @Override
    public Statement visitCancelSnapshotJob(CancelSnapshotJobContext cancel) {
        return new SnapshotStatement.CancelJob(
                cancel.RESTORE() != null,
                cancel.databaseName() == null ? null : Syntax.database(cancel.databaseName()));
    }

    @Override
    public Statement visitCatalogBackup(CatalogBackupContext statement) {
        String name = Syntax.name(statement.name());
        if (statement.DROP() != null) {
            return new SnapshotStatement.DropCatalogBackup(name);
        }
        return statement.RESTORE() != null
                ? new SnapshotStatement.RestoreCatalog(name)
                : new SnapshotStatement.BackUpCatalog(name);
    }

    private static SnapshotStatement.Tables tables(@Nullable SnapshotTablesContext clause) {
        if (clause == null) {
            return new SnapshotStatement.Tables(true, List.of());
        }
        return new SnapshotStatement.Tables(
                clause.EXCLUDE() != null,
                clause.snapshotTable().stream().map(SnapshotBuilder::item).toList());
    }

    private static SnapshotStatement.Item item(SnapshotTableContext item) {
        return new SnapshotStatement.Item(
                Syntax.name(item.table),
                Syntax.partitions(item.partitionNames()),
                item.newName == null ? null : Syntax.name(item.newName));
    }
}
