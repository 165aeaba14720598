package io.tagus.fe.cluster.allocator;

import io.tagus.fe.cluster.allocator.model.NodeState;
import io.tagus.fe.cluster.allocator.model.TabletState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The replicas of one pool that a node will hold after the moves that are running or planned. */
final class NodeLoad {
    private final NodeState node;
    private final Map<Long, List<TabletState>> byTable = new LinkedHashMap<>();
    private int replicas;
    private long bytes;
    private int handicap;

    NodeLoad(NodeState node) {
        this.node = node;
    }

    NodeState node() {
        return node;
    }

    Map<Long, List<TabletState>> byTable() {
        return byTable;
    }

    List<TabletState> tabletsOf(long tableId) {
        return byTable.getOrDefault(tableId, List.of());
    }

    int replicas() {
        return replicas;
    }

    long bytes() {
        return bytes;
    }

    /** Its load from elsewhere, as a number of average replicas. */
    int handicap() {
        return handicap;
    }

    void setHandicap(int next) {
        handicap = next;
    }

    void add(TabletState tablet) {
        byTable.computeIfAbsent(tablet.tableId(), id -> new ArrayList<>(2)).add(tablet);
        replicas++;
        bytes += tablet.bytes();
    }

    void remove(TabletState tablet) {
        List<TabletState> held = byTable.get(tablet.tableId());
        if (held != null && held.removeIf(other -> other.id() == tablet.id())) {
            replicas--;
            bytes -= tablet.bytes();
        }
    }
}
