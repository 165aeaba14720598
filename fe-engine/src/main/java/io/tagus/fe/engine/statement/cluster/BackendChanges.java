package io.tagus.fe.engine.statement.cluster;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.change.AddNodes;
import io.tagus.fe.catalog.change.MarkDecommissioning;
import io.tagus.fe.catalog.change.ModifyNodes;
import io.tagus.fe.catalog.change.RemoveNodes;
import io.tagus.fe.cluster.table.Decommission;
import io.tagus.fe.cluster.table.ReplicaPlacer;
import io.tagus.fe.parser.statement.ClusterStatement;
import java.util.function.LongPredicate;

/** The catalog change that each ALTER SYSTEM statement stands for. It changes all the backends listed, or none. */
public record BackendChanges(ReplicaPlacer placer, LongPredicate isAlive) {
    CatalogChange of(ClusterStatement.BackendChange statement) {
        if (statement instanceof ClusterStatement.AddBackends add) {
            return new AddNodes(add.backends(), add.properties());
        }
        if (statement instanceof ClusterStatement.ModifyBackends modify) {
            return new ModifyNodes(modify.backends(), modify.properties());
        }
        if (statement instanceof ClusterStatement.Decommission decommission) {
            return new Decommission(placer, decommission.backends());
        }
        if (statement instanceof ClusterStatement.CancelDecommission cancel) {
            return new MarkDecommissioning(cancel.backends(), false);
        }
        ClusterStatement.DropBackends drop = (ClusterStatement.DropBackends) statement;
        if (!drop.force()) {
            throw ErrorCode.INVALID.error("DROP BACKEND is highly NOT RECOMMENDED, and is always refused. "
                    + "Use DECOMMISSION, or spell it DROPP to give up the backend's replicas at once.");
        }
        return new RemoveNodes(drop.backends(), isAlive);
    }

    /** The same without the checks that protect tablets, so that a dry run can show which ones they protect. */
    CatalogChange unguarded(ClusterStatement.BackendChange statement) {
        if (statement instanceof ClusterStatement.Decommission decommission) {
            return new MarkDecommissioning(decommission.backends(), true);
        }
        if (statement instanceof ClusterStatement.DropBackends drop && drop.force()) {
            return new RemoveNodes(drop.backends(), id -> false);
        }
        return of(statement);
    }
}
