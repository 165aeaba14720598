package io.tagus.fe.engine.statement.cluster;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.change.AddNodes;
import io.tagus.fe.catalog.change.ModifyNodes;
import io.tagus.fe.catalog.change.RemoveNodes;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.parser.statement.ClusterStatement;

/** ALTER SYSTEM ADD, MODIFY and DROP BACKEND. Each changes all the backends that it lists, or none. */
public record BackendHandlers(Sequencer sequencer) {
    public Result add(ClusterStatement.AddBackends statement, Execution execution) {
        execution.access().check(Grant.Privilege.NODE);
        sequencer.commit(new AddNodes(statement.backends(), statement.properties()));
        return Result.ok();
    }

    public Result modify(ClusterStatement.ModifyBackends statement, Execution execution) {
        execution.access().check(Grant.Privilege.NODE);
        sequencer.commit(new ModifyNodes(statement.backends(), statement.properties()));
        warnOfRetaggedReplicas(execution);
        return Result.ok();
    }

    public Result drop(ClusterStatement.DropBackends statement, Execution execution) {
        execution.access().check(Grant.Privilege.NODE);
        if (!statement.force()) {
            throw ErrorCode.INVALID.error("DROP BACKEND is highly NOT RECOMMENDED, and is always refused. "
                    + "To remove a backend that holds no replica, spell it DROPP.");
        }
        sequencer.commit(new RemoveNodes(statement.backends()));
        return Result.ok();
    }

    private void warnOfRetaggedReplicas(Execution execution) {
        CatalogState now = sequencer.current();
        for (Node before : execution.state().nodes()) {
            int replicas = now.replicaCount(before.id());
            now.find(Node.class, before.id())
                    .filter(node -> replicas > 0 && !node.group().equals(before.group()))
                    .ifPresent(node -> execution.warn(
                            "Backend %s takes its %s replicas from group '%s' into '%s': they do not move"
                                    .formatted(node.id(), replicas, before.group(), node.group())));
        }
    }
}
