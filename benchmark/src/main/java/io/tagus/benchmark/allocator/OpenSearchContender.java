package io.tagus.benchmark.allocator;

import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.opensearch.Version;
import org.opensearch.cluster.ClusterInfo;
import org.opensearch.cluster.ClusterModule;
import org.opensearch.cluster.ClusterName;
import org.opensearch.cluster.ClusterState;
import org.opensearch.cluster.metadata.IndexMetadata;
import org.opensearch.cluster.metadata.Metadata;
import org.opensearch.cluster.node.DiscoveryNode;
import org.opensearch.cluster.node.DiscoveryNodeRole;
import org.opensearch.cluster.node.DiscoveryNodes;
import org.opensearch.cluster.routing.IndexRoutingTable;
import org.opensearch.cluster.routing.IndexShardRoutingTable;
import org.opensearch.cluster.routing.RecoverySource;
import org.opensearch.cluster.routing.RoutingNodes;
import org.opensearch.cluster.routing.RoutingTable;
import org.opensearch.cluster.routing.ShardRouting;
import org.opensearch.cluster.routing.ShardRoutingState;
import org.opensearch.cluster.routing.UnassignedInfo;
import org.opensearch.cluster.routing.allocation.RoutingAllocation;
import org.opensearch.cluster.routing.allocation.allocator.BalancedShardsAllocator;
import org.opensearch.cluster.routing.allocation.decider.AllocationDeciders;
import org.opensearch.common.settings.ClusterSettings;
import org.opensearch.common.settings.Settings;
import org.opensearch.core.common.transport.TransportAddress;
import org.opensearch.core.index.shard.ShardId;
import org.opensearch.snapshots.SnapshotShardSizeInfo;

/** OpenSearch's BalancedShardsAllocator, with its default deciders and weights, and its throttles lifted. */
final class OpenSearchContender implements Contender {
    private static final Duration PATIENCE = Duration.ofSeconds(40);
    private static final Settings UNTHROTTLED = Settings.builder()
            .put(BalancedShardsAllocator.ALLOCATOR_TIMEOUT_SETTING.getKey(), PATIENCE.toSeconds() + "s")
            .put("cluster.routing.allocation.node_concurrent_recoveries", Integer.MAX_VALUE)
            .put("cluster.routing.allocation.node_initial_primaries_recoveries", Integer.MAX_VALUE)
            .put("cluster.routing.allocation.node_initial_replicas_recoveries", Integer.MAX_VALUE)
            .put("cluster.routing.allocation.cluster_concurrent_rebalance", -1)
            .build();

    private final ClusterSettings live = new ClusterSettings(UNTHROTTLED, ClusterSettings.BUILT_IN_CLUSTER_SETTINGS);
    private final BalancedShardsAllocator allocator = new BalancedShardsAllocator(UNTHROTTLED, live);
    private final AllocationDeciders deciders =
            new AllocationDeciders(ClusterModule.createAllocationDeciders(UNTHROTTLED, live, List.of()));

    @Override
    public Outcome settle(Shape first) {
        Shape shape = first;
        long nanos = 0;
        long copies = 0;
        while (true) {
            ClusterState state = state(shape);
            RoutingNodes routing = new RoutingNodes(state, false);
            RoutingAllocation round =
                    new RoutingAllocation(deciders, routing, state, ClusterInfo.EMPTY, SnapshotShardSizeInfo.EMPTY, 0);
            long start = System.nanoTime();
            allocator.allocate(round);
            nanos += System.nanoTime() - start;
            int started =
                    routing.shardsWithState(ShardRoutingState.INITIALIZING).size();
            copies += started;
            shape = completed(shape, routing);
            if (started == 0 || nanos >= PATIENCE.toNanos()) {
                return new Outcome(nanos, copies, shape, nanos < PATIENCE.toNanos());
            }
        }
    }

    private static Shape completed(Shape before, RoutingNodes routing) {
        List<List<Integer>> holders = Stream.<List<Integer>>generate(ArrayList::new)
                .limit(before.holders().size())
                .toList();
        for (ShardRouting shard : routing.shardsWithState(ShardRoutingState.STARTED, ShardRoutingState.INITIALIZING)) {
            List<Integer> held =
                    holders.get(Integer.parseInt(shard.getIndexName()) * Shape.TABLETS_PER_TABLE + shard.id());
            held.add(shard.primary() ? 0 : held.size(), Integer.parseInt(shard.currentNodeId()));
        }
        return new Shape(before.nodes(), holders);
    }

    private static ClusterState state(Shape shape) {
        DiscoveryNodes.Builder nodes = DiscoveryNodes.builder();
        for (int id = 0; id < shape.nodes(); id++) {
            TransportAddress address = new TransportAddress(InetAddress.getLoopbackAddress(), id + 1);
            nodes.add(new DiscoveryNode(
                    Integer.toString(id), address, Map.of(), Set.of(DiscoveryNodeRole.DATA_ROLE), Version.CURRENT));
        }
        Metadata.Builder metadata = Metadata.builder();
        RoutingTable.Builder routing = RoutingTable.builder();
        for (int table = 0; table < shape.holders().size() / Shape.TABLETS_PER_TABLE; table++) {
            IndexMetadata index = IndexMetadata.builder(Integer.toString(table))
                    .settings(Settings.builder().put(IndexMetadata.SETTING_VERSION_CREATED, Version.CURRENT))
                    .numberOfShards(Shape.TABLETS_PER_TABLE)
                    .numberOfReplicas(Shape.COPIES - 1)
                    .build();
            metadata.put(index, false);
            IndexRoutingTable.Builder shards = IndexRoutingTable.builder(index.getIndex());
            for (int shard = 0; shard < Shape.TABLETS_PER_TABLE; shard++) {
                shards.addIndexShard(shard(
                        new ShardId(index.getIndex(), shard),
                        shape.holders().get(table * Shape.TABLETS_PER_TABLE + shard)));
            }
            routing.add(shards);
        }
        return ClusterState.builder(ClusterName.DEFAULT)
                .nodes(nodes)
                .metadata(metadata)
                .routingTable(routing.build())
                .build();
    }

    private static IndexShardRoutingTable shard(ShardId id, List<Integer> holders) {
        IndexShardRoutingTable.Builder copies = new IndexShardRoutingTable.Builder(id);
        for (int copy = 0; copy < Shape.COPIES; copy++) {
            RecoverySource source = copy == 0
                    ? RecoverySource.EmptyStoreRecoverySource.INSTANCE
                    : RecoverySource.PeerRecoverySource.INSTANCE;
            ShardRouting shard = ShardRouting.newUnassigned(
                    id, copy == 0, source, new UnassignedInfo(UnassignedInfo.Reason.INDEX_CREATED, null));
            copies.addShard(
                    copy < holders.size()
                            ? shard.initialize(holders.get(copy).toString(), null, 0)
                                    .moveToStarted()
                            : shard);
        }
        return copies.build();
    }
}
