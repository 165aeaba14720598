package io.tagus.fe.engine.statement.cluster;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.change.AddNodes;
import io.tagus.fe.catalog.change.MarkDecommissioning;
import io.tagus.fe.catalog.change.ModifyNodes;
import io.tagus.fe.catalog.change.RemoveNodes;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.cluster.table.Decommission;
import io.tagus.fe.cluster.table.ReplicaPlacer;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.parser.statement.ClusterStatement;
import java.util.function.LongPredicate;

/** ALTER SYSTEM ADD, MODIFY, DECOMMISSION and DROP BACKEND. Each changes all the backends that it lists, or none. */
public record BackendHandlers(Sequencer sequencer, ReplicaPlacer placer, LongPredicate isAlive) {
    public Result add(ClusterStatement.AddBackends statement, Execution execution) {
        execution.access().check(Grant.Privilege.NODE);
        sequencer.commit(new AddNodes(statement.backends(), statement.properties()));
        return Result.ok();
    }

    public Result modify(ClusterStatement.ModifyBackends statement, Execution execution) {
        execution.access().check(Grant.Privilege.NODE);
        sequencer.commit(new ModifyNodes(statement.backends(), statement.properties()));
        return Result.ok();
    }

    public Result decommission(ClusterStatement.Decommission statement, Execution execution) {
        execution.access().check(Grant.Privilege.NODE);
        sequencer.commit(new Decommission(placer, statement.backends()));
        return Result.ok();
    }

    public Result cancelDecommission(ClusterStatement.CancelDecommission statement, Execution execution) {
        execution.access().check(Grant.Privilege.NODE);
        sequencer.commit(new MarkDecommissioning(statement.backends(), false));
        return Result.ok();
    }

    public Result drop(ClusterStatement.DropBackends statement, Execution execution) {
        execution.access().check(Grant.Privilege.NODE);
        if (!statement.force()) {
            throw ErrorCode.INVALID.error("DROP BACKEND is highly NOT RECOMMENDED, and is always refused. "
                    + "Use DECOMMISSION, or spell it DROPP to give up the backend's replicas at once.");
        }
        sequencer.commit(new RemoveNodes(statement.backends(), isAlive));
        return Result.ok();
    }
}
