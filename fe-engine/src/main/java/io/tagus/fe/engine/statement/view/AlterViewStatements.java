package io.tagus.fe.engine.statement.view;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.change.TableEdits;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Grant.Privilege;
import io.tagus.fe.catalog.model.MaterializedView;
import io.tagus.fe.catalog.model.MaterializedView.Method;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.property.AllocationProperty;
import io.tagus.fe.catalog.rights.Access;
import io.tagus.fe.catalog.stream.Streams;
import io.tagus.fe.catalog.stream.ViewStreams;
import io.tagus.fe.cluster.table.AllocationEditor;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.view.Sources;
import io.tagus.fe.engine.view.StoredView;
import io.tagus.fe.engine.view.ViewOptions;
import io.tagus.fe.parser.node.ObjectName;
import io.tagus.fe.parser.statement.ViewStatement.AlterMaterializedView;
import io.tagus.fe.parser.statement.ViewStatement.AlterRefresh;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** ALTER MATERIALIZED VIEW. */
public record AlterViewStatements(Sequencer sequencer, AllocationEditor editor) {
    public Result refresh(AlterRefresh statement, Execution execution) {
        return alter(statement.name(), execution, (draft, stored) -> {
            MaterializedView view = stored.view();
            if (statement.method() != null) {
                Method method = RefreshClauses.method(statement.method());
                if (view.incremental() && method != view.definition().method()) {
                    throw ErrorCode.INVALID.error(
                            "Cannot ALTER the refresh method of '%s': that of an incremental view is fixed. "
                                    + "Drop the view and create it again.",
                            stored.storage().name());
                }
                MaterializedViewStatements.checkCapable(stored, method);
                view = view.withDefinition(view.definition().withMethod(method));
            }
            if (statement.trigger() != null) {
                view = view.withJob(RefreshClauses.job(
                        statement.trigger(), view.job().paused(), execution.now(), execution.timeZone()));
            }
            draft.put(view);
        });
    }

    public Result set(AlterMaterializedView statement, Execution execution) {
        ViewProperties changes = ViewProperties.of(statement.properties());
        changes.own().keySet().stream()
                .filter(ViewOptions.FIXED::contains)
                .findFirst()
                .ifPresent(key -> {
                    throw ErrorCode.INVALID.error(
                            "Property %s cannot be altered. Drop the view and create it again.", key);
                });
        return alter(statement.name(), execution, (draft, stored) -> {
            if (!changes.own().isEmpty()) {
                setOwn(draft, stored, changes, execution);
            }
            if (!changes.storage().isEmpty()) {
                setOfStorage(draft, stored.storage(), changes.storage(), execution.access());
            }
        });
    }

    private Result alter(ObjectName name, Execution execution, BiConsumer<Draft, StoredView> change) {
        String database = execution.database(name.database());
        execution.access().check(Privilege.ALTER, database, name.name());
        sequencer.commit(draft -> change.accept(draft, StoredView.named(draft.state(), database, name.name())));
        return Result.ok();
    }

    private static void setOwn(Draft draft, StoredView stored, ViewProperties changes, Execution execution) {
        CatalogState state = draft.state();
        MaterializedView old = stored.view();
        MaterializedView view = old.withDefinition(
                old.definition().withProperties(changes.over(old.definition().properties())));
        List<Table> tables = Sources.tables(state, view);
        ViewProperties.check(view.definition(), view.incremental(), tables, execution);
        ViewOptions before = ViewOptions.of(old.definition().properties());
        ViewOptions after = ViewOptions.of(view.definition().properties());
        for (Table table : tables) {
            if (after.excludes(state, table)) {
                Streams.internal(state, view.tableId(), table.id()).ifPresent(draft::remove);
            } else if (before.excludes(state, table) && state.mountOf(table).isEmpty()) {
                if (view.incremental() && !ViewStreams.canRead(table)) {
                    throw ErrorCode.INVALID.error(
                            "Table '%s' must stay excluded: changelog is not enabled for table, or keeps no old values",
                            table.name());
                }
                view = view.invalidated("Table '%s' is no longer excluded".formatted(table.name()));
            } else if (after.window(state, table) > before.window(state, table)) {
                view = view.invalidated("The partition window of table '%s' was widened".formatted(table.name()));
            }
        }
        if (after.syncLimit() > 0) {
            stored.storage()
                    .schema()
                    .columnsOf(stored.storage().partitioning().fieldIds())
                    .forEach(AlterViewStatements::checkTemporal);
        }
        LocalDateTime now = LocalDateTime.ofInstant(execution.now(), execution.timeZone());
        if (view.incremental() && after.cutoff(now).isBefore(before.cutoff(now))) {
            view = view.invalidated("The partition sync limit was widened");
        }
        draft.put(view);
    }

    private static void checkTemporal(Column column) {
        if (!column.type().kind().isTemporal()) {
            throw ErrorCode.INVALID.error(
                    "%s needs a DATE or DATETIME column, and '%s' is %s",
                    ViewOptions.SYNC_LIMIT, column.name(), column.type());
        }
    }

    /** A view's partitions are not the user's to name, so an allocation is for all of them, and for later ones. */
    private void setOfStorage(Draft draft, Table storage, Map<String, String> changes, Access access) {
        Map<String, String> rest = new TreeMap<>(changes);
        if (TableEdits.isPartitioned(storage)) {
            AllocationProperty.take(rest).ifPresent(allocation -> {
                editor.setPartitionProperties(
                        draft,
                        storage,
                        List.of(),
                        Map.of(AllocationProperty.ALLOCATION, allocation.toString()),
                        access);
                rest.put("default." + AllocationProperty.ALLOCATION, allocation.toString());
            });
        }
        editor.setTableProperties(draft, storage, rest, access);
    }
}
