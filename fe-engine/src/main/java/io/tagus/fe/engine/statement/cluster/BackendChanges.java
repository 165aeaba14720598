package io.tagus.fe.engine.statement.cluster;

import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Settings;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.change.AddNodes;
import io.tagus.fe.catalog.change.MarkDecommissioning;
import io.tagus.fe.catalog.change.ModifyNodes;
import io.tagus.fe.catalog.change.RemoveNodes;
import io.tagus.fe.catalog.change.TagNodes;
import io.tagus.fe.cluster.table.Decommission;
import io.tagus.fe.cluster.table.PlacementSettings;
import io.tagus.fe.cluster.table.ReplicaPlacer;
import io.tagus.fe.parser.statement.ClusterStatement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.LongPredicate;

/** The catalog change that each ALTER SYSTEM statement stands for. It changes all the backends listed, or none. */
public record BackendChanges(ReplicaPlacer placer, Settings settings, LongPredicate isAlive) {
    CatalogChange of(ClusterStatement.BackendChange statement) {
        if (statement instanceof ClusterStatement.AddBackends add) {
            return withTags(add.backends(), add.properties(), AddNodes::new);
        }
        if (statement instanceof ClusterStatement.ModifyBackends modify) {
            return withTags(modify.backends(), modify.properties(), ModifyNodes::new);
        }
        if (statement instanceof ClusterStatement.Decommission decommission) {
            return new Decommission(placer, decommission.backends());
        }
        if (statement instanceof ClusterStatement.CancelDecommission cancel) {
            return new MarkDecommissioning(cancel.backends(), false);
        }
        ClusterStatement.DropBackends drop = (ClusterStatement.DropBackends) statement;
        if (!drop.force()) {
            throw ErrorCode.INVALID.error("DROP BACKEND is highly NOT RECOMMENDED, and is always refused. "
                    + "Use DECOMMISSION, or spell it DROPP to give up the backend's replicas at once.");
        }
        return new RemoveNodes(drop.backends(), isAlive);
    }

    /** The same without the checks that protect tablets, so that a dry run can show which ones they protect. */
    CatalogChange unguarded(ClusterStatement.BackendChange statement) {
        if (statement instanceof ClusterStatement.Decommission decommission) {
            return new MarkDecommissioning(decommission.backends(), true);
        }
        if (statement instanceof ClusterStatement.DropBackends drop && drop.force()) {
            return new RemoveNodes(drop.backends(), id -> false);
        }
        return of(statement);
    }

    /** Gives a change the properties that decide something, and stores the other tags after it. */
    private CatalogChange withTags(
            List<String> backends,
            Map<String, String> properties,
            BiFunction<List<String>, Map<String, String>, CatalogChange> change) {
        Map<String, String> rest = new TreeMap<>(properties);
        Map<String, String> tags = TagNodes.take(rest);
        if (tags.isEmpty()) {
            return change.apply(backends, rest);
        }
        if (!settings.get(PlacementSettings.MULTI_TAGS)) {
            throw ErrorCode.INVALID.error(
                    "The tags %s need the setting %s. Without it, a backend has only tag.location.",
                    tags.keySet(), PlacementSettings.MULTI_TAGS.name());
        }
        return draft -> {
            change.apply(backends, rest).applyTo(draft);
            new TagNodes(backends, tags).applyTo(draft);
        };
    }
}
