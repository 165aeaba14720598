package io.tagus.fe.cluster.allocator;

import io.tagus.fe.cluster.allocator.model.NodeState;
import io.tagus.fe.cluster.allocator.model.TabletState;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The replicas of one pool that a node will hold after the moves that are running or planned. */
final class NodeLoad {
    private final NodeState node;
    /** In the order of their tables' ids, so that a table's replicas are a range of it. */
    private final List<TabletState> tablets = new ArrayList<>();

    private long bytes;
    private int handicap;

    NodeLoad(NodeState node) {
        this.node = node;
    }

    NodeState node() {
        return node;
    }

    /** Each table's together. */
    List<TabletState> tablets() {
        return tablets;
    }

    List<TabletState> tabletsOf(long tableId) {
        return tablets.subList(firstFrom(tableId), firstFrom(tableId + 1));
    }

    List<Long> tablesWithSeveral() {
        return IntStream.range(1, tablets.size())
                .filter(i -> tablets.get(i).tableId() == tablets.get(i - 1).tableId())
                .mapToObj(i -> tablets.get(i).tableId())
                .distinct()
                .toList();
    }

    int replicas() {
        return tablets.size();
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
        tablets.add(firstFrom(tablet.tableId() + 1), tablet);
        bytes += tablet.bytes();
    }

    void remove(TabletState tablet) {
        if (tabletsOf(tablet.tableId()).removeIf(other -> other.id() == tablet.id())) {
            bytes -= tablet.bytes();
        }
    }

    /** The place of the first replica whose table's id is at least this. It is usually the end. */
    private int firstFrom(long tableId) {
        int high = tablets.size();
        int low = high > 0 && tablets.get(high - 1).tableId() < tableId ? high : 0;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (tablets.get(middle).tableId() < tableId) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
