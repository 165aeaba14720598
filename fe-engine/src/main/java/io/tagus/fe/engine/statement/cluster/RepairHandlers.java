package io.tagus.fe.engine.statement.cluster;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.change.Partitions;
import io.tagus.fe.catalog.data.Replicas;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.catalog.property.PropertyValues;
import io.tagus.fe.cluster.repair.MoveBoard;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.parser.node.ObjectName;
import io.tagus.fe.parser.statement.ClusterStatement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** ADMIN [CANCEL] REPAIR TABLE and ADMIN SET REPLICA STATUS. */
public record RepairHandlers(Sequencer sequencer, MoveBoard board) {
    public Result repair(ClusterStatement.RepairTable statement, Execution execution) {
        execution.access().check(Grant.Privilege.ADMIN);
        CatalogState state = execution.state();
        ObjectName name = statement.table();
        Table table = state.table(execution.database(name.database()), name.name());
        List<Long> tabletIds = Partitions.named(state, table, statement.partitions()).stream()
                .flatMap(partition -> partition.tabletIds().stream())
                .toList();
        if (statement.cancel()) {
            board.cancelExpedite(tabletIds);
        } else {
            board.expedite(tabletIds);
        }
        return Result.ok();
    }

    public Result setStatus(ClusterStatement.SetReplicaStatus statement, Execution execution) {
        execution.access().check(Grant.Privilege.ADMIN);
        Map<String, String> properties = new TreeMap<>(statement.properties());
        long tabletId = PropertyValues.number("tablet_id", take(properties, "tablet_id"));
        long backendId = PropertyValues.number("backend_id", take(properties, "backend_id"));
        Tablet.Mark mark = mark(take(properties, "status"));
        PropertyValues.refuseUnknown(properties.keySet(), "Give only tablet_id, backend_id and status.");
        sequencer.commit(Replicas.mark(tabletId, backendId, mark));
        return Result.ok();
    }

    private static String take(Map<String, String> properties, String key) {
        String value = properties.remove(key);
        if (value == null) {
            throw ErrorCode.INVALID.error("Property %s is missing. Give tablet_id, backend_id and status.", key);
        }
        return value;
    }

    private static Tablet.Mark mark(String status) {
        return switch (status.strip().toLowerCase(Locale.ROOT)) {
            case "ok" -> Tablet.Mark.OK;
            case "bad" -> Tablet.Mark.BAD;
            case "drop" -> Tablet.Mark.DROP;
            default -> throw ErrorCode.INVALID.error("Property status must be bad, drop or ok, not '%s'", status);
        };
    }
}
