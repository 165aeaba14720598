package io.tagus.fe.engine.statement.show;

import io.tagus.fe.catalog.Peer;
import io.tagus.fe.cluster.frontend.Frontends;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.system.Columns;
import io.tagus.fe.parser.statement.Show;

/** SHOW FRONTENDS. Any frontend can come to lead, so each has the role that Doris calls FOLLOWER. */
public record FrontendListing(Frontends frontends, String clusterId) implements Listing {
    @Override
    public Report list(Show show, Execution execution) {
        execution.access().checkCanSeeNodes();
        Report report = Report.of(Columns.of("""
                Name Host HttpPort:int QueryPort:int RpcPort:int Role IsMaster ClusterId Join Alive ReplayedJournalId:int
                LastStartTime:time LastHeartbeat:time CurrentConnected"""));
        for (Frontends.Member member : frontends.members()) {
            Peer.Address address = member.address();
            report.add(
                    address.host() + ":" + address.queryPort(),
                    address.host(),
                    address.httpPort(),
                    address.queryPort(),
                    address.rpcPort(),
                    "FOLLOWER",
                    member.leads(),
                    clusterId,
                    true,
                    member.alive(),
                    member.tso(),
                    Columns.time(member.startedAtMillis(), execution.timeZone()),
                    Columns.time(execution.now().toEpochMilli() - member.silentMillis(), execution.timeZone()),
                    member.self() ? "Yes" : "No");
        }
        return report;
    }
}
