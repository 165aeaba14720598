package io.tagus.fe.engine.statement.cluster;

import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.parser.statement.ClusterStatement;

/** ALTER SYSTEM ADD, MODIFY, DECOMMISSION and DROP BACKEND, and CANCEL DECOMMISSION. */
public record AlterSystemHandler(Sequencer sequencer, BackendChanges changes, Cluster cluster) {
    public Result execute(ClusterStatement.BackendChange statement, Execution execution) {
        execution.access().check(Grant.Privilege.NODE);
        sequencer.commit(changes.of(statement));
        cluster.greet(sequencer.current().nodes().stream()
                .filter(node -> execution.state().find(Node.class, node.id()).isEmpty())
                .toList());
        return Result.ok();
    }
}
