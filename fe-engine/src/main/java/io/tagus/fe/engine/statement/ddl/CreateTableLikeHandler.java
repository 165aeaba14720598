package io.tagus.fe.engine.statement.ddl;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.change.RelationKind;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.cluster.table.DynamicPartitions;
import io.tagus.fe.cluster.table.TableCreator;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.statement.Handler;
import io.tagus.fe.parser.statement.TableStatement;

/** CREATE TABLE ... LIKE. */
public record CreateTableLikeHandler(Sequencer sequencer, TableCreator creator, DynamicPartitions dynamic)
        implements Handler<TableStatement.CreateTableLike> {
    @Override
    public Result execute(TableStatement.CreateTableLike statement, Execution execution) {
        Target target = Target.authorize(statement.name(), Grant.Privilege.CREATE, execution);
        Target source = Target.authorize(statement.source(), Grant.Privilege.SELECT, execution);
        sequencer.commit(draft -> {
            if (!statement.ifNotExists() || target.find(draft.state()).isEmpty()) {
                Table model = draft.state().table(source.database(), source.name());
                if (RelationKind.of(draft.state(), model) != RelationKind.TABLE) {
                    throw ErrorCode.INVALID.error(
                            "'%s' is a materialized view, and CREATE TABLE LIKE copies only tables. List the columns instead.",
                            source);
                }
                creator.createLike(draft, target.database(), target.name(), model, execution.access());
                dynamic.adopt(draft, draft.state().table(target.database(), target.name()), execution.access());
            }
        });
        return Result.ok();
    }
}
