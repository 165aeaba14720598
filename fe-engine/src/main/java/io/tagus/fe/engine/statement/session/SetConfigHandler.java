package io.tagus.fe.engine.statement.session;

import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Settings;
import io.tagus.fe.catalog.model.Grant.Privilege;
import io.tagus.fe.cluster.frontend.Frontends;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.statement.Handler;
import io.tagus.fe.parser.statement.ClusterStatement.SetConfig;

/** ADMIN SET FRONTEND CONFIG. The change lasts until the server stops. */
public record SetConfigHandler(Settings settings, Frontends frontends) implements Handler<SetConfig> {
    @Override
    public Result execute(SetConfig statement, Execution execution) {
        execution.changesSomething();
        execution.access().check(Privilege.ADMIN);
        if (statement.everywhere()
                && frontends.members().stream().anyMatch(member -> member.alive() && !member.self())) {
            throw ErrorCode.UNSUPPORTED.error(
                    "ADMIN SET ALL FRONTENDS CONFIG is not supported with several frontends. Run ADMIN SET FRONTEND CONFIG on each.");
        }
        settings.update(statement.settings());
        return Result.ok();
    }
}
