package io.tagus.fe.engine.write;

import io.tagus.be.api.file.DataFile;
import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.Tso;
import io.tagus.fe.catalog.change.Widening;
import io.tagus.fe.catalog.data.PreparedLoads;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.FinishedLoad;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.PreparedLoad;
import io.tagus.fe.catalog.model.Schema;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.write.files.Replicator;
import io.tagus.fe.planner.context.Storage;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Splits a load's commit in two. Preparing hands the staged files from their transaction to the catalog, which keeps
 * them from collection and from every reader. Committing hands them to a new transaction, which only then takes the
 * turns and resolves the keys.
 */
public record TwoPhaseCommit(Sequencer sequencer, Replicator replicator, Writes writes) {
    /**
     * Returns the transaction id. The transaction has staged one load, and is to be closed afterwards.
     *
     * @param timeout how long the load may wait; zero is no limit
     */
    public long prepare(Transaction transaction, WriteTarget target, String label, Duration timeout) {
        Table table = target.table();
        List<PreparedLoad.Part> parts = transaction.prepared();
        // An entity's id, and no TSO, which has more digits than many readers of JSON keep.
        AtomicLong id = new AtomicLong();
        sequencer.commit(draft -> {
            id.set(draft.newId());
            PreparedLoad load = new PreparedLoad(
                    id.get(),
                    table.databaseId(),
                    table.id(),
                    table.name(),
                    label,
                    timeout.isZero() ? Long.MAX_VALUE : Tso.millis(draft.tso()) + timeout.toMillis(),
                    table.schema(),
                    PreparedLoad.Mode.valueOf(target.mode().name()),
                    target.columns().stream().map(Column::fieldId).toList(),
                    parts);
            if (fitting(load, draft.state()).isEmpty()) {
                throw ErrorCode.CONFLICT.error(
                        "Table '%s' was dropped, altered or lost a partition during the load. Nothing was loaded; run it again.",
                        table.name());
            }
            PreparedLoads.add(draft, load);
        });
        return id.get();
    }

    /** If this fails, the load still waits. */
    public void commit(Execution execution, PreparedLoad load) {
        CatalogState state = execution.state();
        Table table = fitting(load, state)
                .orElseThrow(() -> ErrorCode.CONFLICT.error(
                        "transaction [%s] cannot commit: since it was prepared, table '%s' was dropped, had a partition dropped or replaced, "
                                + "or had columns changed that the load depends on. Abort it, and load the rows again.",
                        load.id(), load.tableName()));
        Step.Matching matching = matching(load, table);
        try (Transaction transaction = writes.begin(execution)) {
            transaction.also(draft -> PreparedLoads.finish(draft, load, FinishedLoad.Outcome.COMMITTED));
            for (PreparedLoad.Part part : load.parts()) {
                execution.checkCancelled();
                Partition partition = state.get(Partition.class, part.partitionId());
                Tablet tablet = state.get(Tablet.class, partition.tabletIds().get(part.bucket()));
                Step step = new Step(
                        0,
                        file(part.segment()),
                        file(part.deletedKeys()),
                        matching.key(),
                        matching.merge(),
                        null,
                        null);
                Set<Long> holders = replicator.gather(state, tablet, step.files());
                transaction.adopt(table, partition, new Stager.Part(tablet, step, holders, state));
            }
            transaction.commit();
        }
    }

    public void abort(PreparedLoad load) {
        sequencer.commit(draft -> PreparedLoads.finish(draft, load, FinishedLoad.Outcome.ABORTED));
    }

    /** Aborts the loads whose time is up. */
    public void expire() {
        sequencer.commit(PreparedLoads::expire);
    }

    /** Refuses a change of columns that would strand a prepared load, whose client has been told that it can commit. */
    public static void checkNoneStranded(CatalogState before, CatalogState after) {
        for (PreparedLoad load : PreparedLoads.all(before)) {
            if (fitting(load, before).isPresent()
                    && after.find(Table.class, load.tableId())
                            .filter(table -> !columnsFit(load, table))
                            .isPresent()) {
                throw ErrorCode.INVALID.error(
                        "The columns of table '%s' cannot be changed so while transaction [%s], with label [%s], is prepared: it could not commit. "
                                + "Commit or abort that load first.",
                        before.get(Table.class, load.tableId()).name(), load.id(), load.label());
            }
        }
    }

    /** The table to commit to, if the files still fit it. It has their last field id, so later columns read as defaults. */
    private static Optional<Table> fitting(PreparedLoad load, CatalogState state) {
        boolean routed = load.parts().stream()
                .allMatch(
                        part -> state.find(Partition.class, part.partitionId()).isPresent());
        return state.find(Table.class, load.tableId())
                .filter(table -> routed && columnsFit(load, table))
                .map(table -> {
                    Schema now = table.schema();
                    return table.withSchema(now.withColumns(
                            now.columns(), now.keyCount(), load.schema().lastFieldId(), now.version()));
                });
    }

    /** A segment that is added as it is may lack columns or have more, as older ones do. One that is merged may not. */
    private static boolean columnsFit(PreparedLoad load, Table table) {
        if (load.parts().isEmpty()) {
            return true;
        }
        Schema then = load.schema();
        Schema now = table.schema();
        return fieldIds(now.keys()).equals(fieldIds(then.keys()))
                && now.sequenceFieldId() == then.sequenceFieldId()
                && now.columns().stream().allMatch(column -> fills(then, now, column))
                && (matching(load, table).merge() == null
                        || Set.copyOf(fieldIds(now.columns())).equals(Set.copyOf(fieldIds(then.columns()))));
    }

    private static boolean fills(Schema then, Schema now, Column column) {
        return then.columns().stream()
                .filter(old -> old.fieldId() == column.fieldId())
                .findFirst()
                .map(old -> old.type().equals(column.type())
                        && old.aggregation() == column.aggregation()
                        && (!column.isGenerated() || Widening.generatesAlike(old, column))
                        && (column.nullable() || !old.nullable()))
                .orElseGet(() -> !now.isCounted(column)
                        && !column.isGenerated()
                        && (column.nullable() || column.defaultText() != null));
    }

    private static Step.Matching matching(PreparedLoad load, Table table) {
        List<Column> written = table.schema().columns().stream()
                .filter(column -> load.fieldIds().contains(column.fieldId()))
                .toList();
        return new Folds(WriteTarget.of(
                        table, written, WriteTarget.Mode.valueOf(load.mode().name())))
                .matching(false);
    }

    private static List<Integer> fieldIds(List<Column> columns) {
        return columns.stream().map(Column::fieldId).toList();
    }

    private static @Nullable DataFile file(Contents.@Nullable File stored) {
        return stored == null ? null : Storage.file(stored);
    }
}
