package io.tagus.fe.engine.statement.snapshot;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.catalog.model.View;
import io.tagus.fe.catalog.rights.Access;
import io.tagus.fe.parser.SqlParser;
import io.tagus.fe.parser.node.TableReference;
import io.tagus.fe.planner.context.SystemTables;
import io.tagus.fe.planner.stream.ChangelogFunction;
import java.util.Map;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/**
 * A view lends its readers the rights of whoever defined it, and a restore defines it anew, over other tables. Only names
 * are checked, because what a restored view reads need not exist yet.
 */
record ViewRights(Access access, View view) {
    void check() {
        checkBelow(new SqlParser().parseQuery(view.sql()));
    }

    private void checkBelow(@Nullable SqlNode node) {
        if (node instanceof TableReference reference) {
            checkReference(reference);
        } else if (node instanceof SqlCall call) {
            call.getOperandList().forEach(this::checkBelow);
        } else if (node instanceof SqlNodeList list) {
            list.forEach(this::checkBelow);
        }
    }

    private void checkReference(TableReference reference) {
        Map<String, String> arguments = reference.functionArguments();
        if (arguments == null) {
            checkName(reference.name().database(), reference.name().name());
        } else if (reference.name().name().equals(ChangelogFunction.NAME)) {
            ChangelogFunction call = ChangelogFunction.of(arguments);
            checkName(call.database(), call.table());
        }
    }

    private void checkName(@Nullable String written, String name) {
        String database = written == null ? view.defaultDatabase() : written;
        boolean readsNoData = database.isEmpty() || database.equalsIgnoreCase(SystemTables.SCHEMA);
        if (!readsNoData && !access.has(Grant.Privilege.SELECT, database, name)) {
            throw ErrorCode.TABLE_ACCESS_DENIED.error(
                    "Access denied for user %s to '%s.%s', which view '%s' would read. "
                            + "Get SELECT_PRIV on it, or leave the view out.",
                    access.user().account(), database, name, view.name());
        }
    }
}
