package io.tagus.fe.engine.statement.show;

import io.tagus.be.api.BackendStatus;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.NodeTags;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.system.Columns;
import io.tagus.fe.parser.statement.Show;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** SHOW BACKENDS. A backend has one port, so the columns for Doris's other ports hold -1. */
public record BackendListing(Cluster cluster) implements Listing {
    private static final int NO_PORT = -1;
    private static final BackendStatus NEVER_HEARD = new BackendStatus(
            0,
            0,
            0,
            0,
            0,
            0,
            new BackendStatus.Counters(0, 0, 0, 0),
            new BackendStatus.Run("", "", Set.of()),
            List.of(),
            BackendStatus.Cache.NONE);

    @Override
    public Report list(Show show, Execution execution) {
        execution.access().checkCanSeeNodes();
        Report report = Report.of(Columns.of("""
                BackendId:int Host HeartbeatPort:int BePort:int HttpPort:int BrpcPort:int ArrowFlightSqlPort:int
                LastStartTime:time LastHeartbeat:time Alive SystemDecommissioned TabletNum:int DataUsedCapacity
                TrashUsedCapacity AvailCapacity TotalCapacity UsedPct MaxDiskUsedPct RemoteUsedCapacity Tag ErrMsg
                Version Status HeartbeatFailureCounter:int CpuCores:int Memory RunningTasks:int NodeRole"""));
        CatalogState state = execution.state();
        Map<Long, Long> dataBytes = bytesHeld(state, false);
        Map<Long, Long> mountedBytes = bytesHeld(state, true);
        for (Node node : state.nodes()) {
            Cluster.Health health = cluster.health(node.id());
            boolean heard = health.status() != null;
            BackendStatus status = Objects.requireNonNullElse(health.status(), NEVER_HEARD);
            String used = Amounts.percent(status.diskTotalBytes() - status.diskFreeBytes(), status.diskTotalBytes());
            report.add(
                    node.id(),
                    node.host(),
                    node.port(),
                    node.port(),
                    NO_PORT,
                    NO_PORT,
                    NO_PORT,
                    heard ? Columns.time(status.startedAtMillis(), execution.timeZone()) : null,
                    heard ? Columns.time(health.answeredAtMillis(), execution.timeZone()) : null,
                    health.isAlive(),
                    node.decommissioning(),
                    state.replicaCount(node.id()),
                    Amounts.bytes(dataBytes.getOrDefault(node.id(), 0L)),
                    Amounts.bytes(0),
                    Amounts.bytes(status.diskFreeBytes()),
                    Amounts.bytes(status.diskTotalBytes()),
                    used,
                    used,
                    Amounts.bytes(mountedBytes.getOrDefault(node.id(), 0L)),
                    tags(state, node),
                    health.error(),
                    "",
                    "{\"isQueryDisabled\":%s,\"isLoadDisabled\":%s}"
                            .formatted(node.queryDisabled(), node.loadDisabled()),
                    health.failures(),
                    status.cpuCores(),
                    Amounts.bytes(status.memoryLimitBytes()),
                    status.runningTasks(),
                    roles(node));
        }
        return report;
    }

    static String tag(String group) {
        return "{" + pair("location", group) + "}";
    }

    private static String tags(CatalogState state, Node node) {
        StringJoiner text = new StringJoiner(", ", "{", "}").add(pair("location", node.group()));
        for (NodeTags others : state.ownedBy(node.id(), NodeTags.class)) {
            others.tags().forEach((type, value) -> text.add(pair(type, value)));
        }
        return text.toString();
    }

    private static String pair(String type, String value) {
        return "\"" + type + "\" : \"" + value + "\"";
    }

    private static String roles(Node node) {
        return node.roles().stream().sorted().map(BackendListing::role).collect(Collectors.joining(","));
    }

    private static String role(Node.Role role) {
        return switch (role) {
            case DATA -> "mix";
            case SEARCH -> "search";
        };
    }

    private static Map<Long, Long> bytesHeld(CatalogState state, boolean remote) {
        Map<Long, Long> bytes = new HashMap<>();
        state.tablets()
                .filter(tablet -> tablet.hasLocalFiles() != remote)
                .forEach(tablet -> tablet.completeBackendIds()
                        .forEach(id -> bytes.merge(id, tablet.contents().bytes(), Long::sum)));
        return bytes;
    }
}
