package io.tagus.fe.engine.statement.ddl;

import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.cluster.table.ReplicaPlacer;
import io.tagus.fe.cluster.table.Truncate;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.statement.Handler;
import io.tagus.fe.parser.statement.TableStatement;

/** TRUNCATE TABLE, which counts as a write. */
public record TruncateTableHandler(Sequencer sequencer, ReplicaPlacer placer)
        implements Handler<TableStatement.TruncateTable> {
    @Override
    public Result execute(TableStatement.TruncateTable statement, Execution execution) {
        Target target = Target.authorize(statement.name(), Grant.Privilege.LOAD, execution);
        sequencer.commit(new Truncate(placer, target.database(), target.name(), statement.partitions()));
        return Result.ok();
    }
}
