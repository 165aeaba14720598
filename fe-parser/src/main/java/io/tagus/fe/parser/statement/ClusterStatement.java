package io.tagus.fe.parser.statement;

import io.tagus.fe.parser.node.ObjectName;
import java.util.List;
import java.util.Map;

/** Backends and server settings. Backends are listed one an item, trimmed, each {@code host:port} or an id. */
public sealed interface ClusterStatement extends Statement {
    record AddBackends(List<String> backends, Map<String, String> properties) implements ClusterStatement {}

    record ModifyBackends(List<String> backends, Map<String, String> properties) implements ClusterStatement {}

    /** @param force whether it was spelled DROPP */
    record DropBackends(List<String> backends, boolean force) implements ClusterStatement {}

    record Decommission(List<String> backends) implements ClusterStatement {}

    record CancelDecommission(List<String> backends) implements ClusterStatement {}

    record ExplainTabletAllocation(long tabletId) implements ClusterStatement {}

    record ExplainTableAllocation(ObjectName table) implements ClusterStatement {}

    /** {@code ADMIN SET FRONTEND CONFIG}. */
    record SetConfig(Map<String, String> settings) implements ClusterStatement {}
}
