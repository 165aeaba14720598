package io.tagus.fe.engine.statement.ddl;

import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.change.Partitions;
import io.tagus.fe.catalog.change.RelationKind;
import io.tagus.fe.catalog.change.TableEdits;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.rights.Access;
import io.tagus.fe.catalog.rights.Delegation;
import io.tagus.fe.cluster.table.AllocationEditor;
import io.tagus.fe.cluster.table.TableCreator;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.statement.Handler;
import io.tagus.fe.parser.statement.AlterAction;
import io.tagus.fe.parser.statement.TableStatement;
import java.util.List;

/** ALTER TABLE. Its actions commit together or not at all. */
public record AlterTableHandler(Sequencer sequencer, TableCreator creator, AllocationEditor editor)
        implements Handler<TableStatement.AlterTable> {
    @Override
    public Result execute(TableStatement.AlterTable statement, Execution execution) {
        Target target = Target.authorize(statement.name(), Grant.Privilege.ALTER, execution);
        sequencer.commit(draft -> {
            long tableId = draft.state().table(target.database(), target.name()).id();
            for (AlterAction action : statement.actions()) {
                apply(draft, draft.state().get(Table.class, tableId), action, execution.access());
            }
        });
        return Result.ok();
    }

    private void apply(Draft draft, Table table, AlterAction action, Access access) {
        if (action instanceof AlterAction.SetProperties set) {
            editor.setTableProperties(draft, table, set.properties(), access);
        } else if (action instanceof AlterAction.ModifyComment modify) {
            TableEdits.setComment(draft, table, modify.comment());
        } else if (action instanceof AlterAction.Rename rename) {
            RelationKind.refuseMaterializedView(draft.state(), table, "ALTER TABLE RENAME");
            String database = draft.state().databaseOf(table).name();
            new Delegation(access).checkMayRenameTable(database, table.name(), rename.newName());
            TableEdits.rename(draft, table, rename.newName());
        } else {
            RelationKind.refuseMaterializedView(draft.state(), table, "A change of partitions");
            applyToPartitions(draft, table, action, access);
        }
    }

    private void applyToPartitions(Draft draft, Table table, AlterAction action, Access access) {
        if (action instanceof AlterAction.AddPartition add) {
            if (!add.ifNotExists()
                    || !Partitions.exists(draft.state(), table, add.partition().name())) {
                Integer buckets = Layouts.partitionBuckets(add.distribution(), table);
                creator.addPartitions(draft, table, List.of(PartitionDefinitions.of(add.partition(), buckets)), access);
            }
        } else if (action instanceof AlterAction.DropPartition drop) {
            TableEdits.dropPartition(draft, table, drop.name(), drop.ifExists());
        } else if (action instanceof AlterAction.ModifyPartitions modify) {
            editor.setPartitionProperties(draft, table, modify.names(), modify.properties(), access);
        } else if (action instanceof AlterAction.RenamePartition rename) {
            TableEdits.renamePartition(draft, table, rename.name(), rename.newName());
        } else {
            throw new IllegalStateException("No case for " + action.getClass().getName());
        }
    }
}
