package io.tagus.fe.engine.statement.ddl;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.model.ColocationGroup;
import io.tagus.fe.catalog.model.Entity;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.cluster.table.AllocationEditor;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.statement.Handler;
import io.tagus.fe.parser.node.ObjectName;
import io.tagus.fe.parser.statement.TableStatement;

/** ALTER COLOCATE GROUP. It changes every member, so it takes a right that covers all the tables that could be one. */
public record ColocateGroupHandler(Sequencer sequencer, AllocationEditor editor)
        implements Handler<TableStatement.AlterColocateGroup> {
    @Override
    public Result execute(TableStatement.AlterColocateGroup statement, Execution execution) {
        ObjectName name = statement.name();
        boolean global = name.name().startsWith(ColocationGroup.GLOBAL_PREFIX);
        if (global) {
            execution.access().check(Grant.Privilege.ALTER);
        } else {
            execution.access().check(Grant.Privilege.ALTER, execution.database(name.database()));
        }
        sequencer.commit(draft -> {
            CatalogState state = draft.state();
            long scope = global
                    ? Entity.ROOT
                    : state.database(execution.database(name.database())).id();
            ColocationGroup group = state.find(ColocationGroup.class, ColocationGroup.nameKey(scope, name.name()))
                    .orElseThrow(() -> ErrorCode.INVALID.error(
                            "Colocation group '%s' does not exist. SHOW PROC '/colocation_group' lists the groups.",
                            name));
            editor.setGroupProperties(draft, group, statement.properties(), execution.access());
        });
        return Result.ok();
    }
}
