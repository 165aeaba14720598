package io.tagus.fe.server.wiring;

import io.tagus.fe.cluster.repair.Outlook;
import io.tagus.fe.cluster.table.ReplicaPlacer;
import io.tagus.fe.engine.statement.Handlers;
import io.tagus.fe.engine.statement.cluster.AlterSystemHandler;
import io.tagus.fe.engine.statement.cluster.BackendChanges;
import io.tagus.fe.engine.statement.cluster.DryRunHandler;
import io.tagus.fe.engine.statement.cluster.ExplainAllocationHandler;
import io.tagus.fe.engine.statement.cluster.ProcListing;
import io.tagus.fe.engine.statement.cluster.RepairHandlers;
import io.tagus.fe.engine.statement.show.BackendListing;
import io.tagus.fe.parser.statement.ClusterStatement;
import io.tagus.fe.parser.statement.Show;

/** Builds the statements with which operators change the cluster, and see why it is as it is. */
final class OperatorWiring {
    private OperatorWiring() {}

    static void wire(Core core, ReplicaPlacer placer) {
        Handlers handlers = core.handlers();
        BackendChanges changes = new BackendChanges(placer, core.settings(), core.cluster()::isAlive);
        AlterSystemHandler alter = new AlterSystemHandler(core.sequencer(), changes, core.cluster());
        handlers.addDdl(ClusterStatement.AddBackends.class, alter::execute);
        handlers.addDdl(ClusterStatement.ModifyBackends.class, alter::execute);
        handlers.addDdl(ClusterStatement.DropBackends.class, alter::execute);
        handlers.addDdl(ClusterStatement.Decommission.class, alter::execute);
        handlers.addDdl(ClusterStatement.CancelDecommission.class, alter::execute);

        RepairHandlers repairs = new RepairHandlers(core.sequencer(), core.moves());
        handlers.add(ClusterStatement.RepairTable.class, repairs::repair);
        handlers.addDdl(ClusterStatement.SetReplicaStatus.class, repairs::setStatus);

        Outlook outlook = new Outlook(placer, core.moves(), core.settings());
        ExplainAllocationHandler explain = new ExplainAllocationHandler(outlook);
        handlers.addReport(ClusterStatement.ExplainTabletAllocation.class, explain::forTablet);
        handlers.addReport(ClusterStatement.ExplainTableAllocation.class, explain::forTable);
        handlers.addReport(
                ClusterStatement.ExplainBackendChange.class, new DryRunHandler(core.sequencer(), changes, outlook));
        core.listings().register(Show.Kind.PROC, new ProcListing(outlook, new BackendListing(core.cluster())));
    }
}
