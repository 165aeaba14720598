package io.tagus.fe.engine.statement.write;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.data.PreparedLoads;
import io.tagus.fe.catalog.model.FinishedLoad;
import io.tagus.fe.catalog.model.Grant.Privilege;
import io.tagus.fe.catalog.model.Label;
import io.tagus.fe.catalog.model.PreparedLoad;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.statement.Handler;
import io.tagus.fe.engine.write.TwoPhaseCommit;
import java.util.Locale;
import java.util.Optional;

/** Commits or aborts a prepared load. Whoever may load its table may do so. */
record FinishLoadHandler(TwoPhaseCommit twoPhase) implements Handler<FinishLoad> {
    @Override
    public Result execute(FinishLoad request, Execution execution) {
        String operation = request.options().getOrDefault("txn_operation", "").toLowerCase(Locale.ROOT);
        if (!operation.equals("commit") && !operation.equals("abort")) {
            throw ErrorCode.INVALID.error("The header txn_operation must be commit or abort");
        }
        if (request.table() != null) {
            execution.access().check(Privilege.LOAD, request.database(), request.table());
        } else if (!execution.access().canSee(request.database())) {
            execution.access().check(Privilege.LOAD, request.database());
        }
        twoPhase.expire();
        execution.renewSnapshot();
        PreparedLoad load = waiting(request, execution);
        if (operation.equals("commit")) {
            twoPhase.commit(execution, load);
        } else {
            twoPhase.abort(load);
        }
        String name = request.options().containsKey("txn_id")
                ? "transaction [" + load.id() + "]"
                : "label [" + load.label() + "]";
        return new Result.Ok(0, name + " " + operation + " successfully.");
    }

    private static PreparedLoad waiting(FinishLoad request, Execution execution) {
        String id = request.options().get("txn_id");
        String label = request.options().get("label");
        String asked = id == null ? label : id;
        if (asked == null) {
            throw ErrorCode.INVALID.error("Name the load in the header txn_id, or in the header label");
        }
        if (id != null && !id.matches("\\d{1,18}")) {
            throw ErrorCode.INVALID.error("The header txn_id must be the TxnId of a load's reply, not '%s'", id);
        }
        CatalogState state = execution.state();
        long databaseId = state.findDatabase(request.database())
                .orElseThrow(() -> PreparedLoads.notFound(asked))
                .id();
        long loadId = id == null ? labelled(state, databaseId, asked) : Long.parseLong(id);
        Optional<PreparedLoad> load =
                state.find(PreparedLoad.class, loadId).filter(found -> found.databaseId() == databaseId);
        if (load.isEmpty()) {
            FinishedLoad ended = state.find(FinishedLoad.class, FinishedLoad.nameKey(databaseId, loadId))
                    .orElseThrow(() -> PreparedLoads.notFound(asked));
            check(request, execution, ended.tableId(), ended.tableName(), ended.label());
            throw PreparedLoads.alreadyEnded(ended);
        }
        check(
                request,
                execution,
                load.get().tableId(),
                load.get().tableName(),
                load.get().label());
        return load.get();
    }

    /** The load that has the label, or else the last one that had it; 0 if there is none. */
    private static long labelled(CatalogState state, long databaseId, String label) {
        return state.find(Label.class, Label.nameKey(databaseId, label))
                .map(Label::loadId)
                .orElseGet(() -> state.ownedBy(databaseId, FinishedLoad.class).stream()
                        .filter(load -> load.label().equals(label))
                        .mapToLong(FinishedLoad::transactionId)
                        .max()
                        .orElse(0));
    }

    private static void check(FinishLoad request, Execution execution, long tableId, String formerName, String label) {
        String table =
                execution.state().find(Table.class, tableId).map(Table::name).orElse(formerName);
        if (!execution.access().canSee(request.database(), table)) {
            // This fails too, without naming the table.
            execution.access().check(Privilege.LOAD, request.database());
        }
        execution.access().check(Privilege.LOAD, request.database(), table);
        if (request.table() != null && !request.table().equals(table)) {
            throw ErrorCode.INVALID.error(
                    "The load is into table '%s', not '%s'. Correct the URL.", table, request.table());
        }
        if (!request.options().getOrDefault("label", label).equals(label)) {
            throw ErrorCode.INVALID.error("The headers txn_id and label name different loads. Give only one.");
        }
    }
}
