package io.tagus.fe.cluster.allocator;

import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.cluster.allocator.decider.NodeDecision;
import io.tagus.fe.cluster.allocator.decider.Replica;
import io.tagus.fe.cluster.allocator.model.Activity;
import io.tagus.fe.cluster.allocator.model.ClusterState;
import io.tagus.fe.cluster.allocator.model.Copy;
import io.tagus.fe.cluster.allocator.model.Health;
import io.tagus.fe.cluster.allocator.model.Layout;
import io.tagus.fe.cluster.allocator.model.Move;
import io.tagus.fe.cluster.allocator.model.NodeState;
import io.tagus.fe.cluster.allocator.model.Plan;
import io.tagus.fe.cluster.allocator.model.Pool;
import io.tagus.fe.cluster.allocator.model.TabletState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Answers every question about where replicas go. */
public record Allocator(Policy policy) {
    /** Plans the moves that may start now. The local balancer goes first, and the remote one after it. */
    public Plan round(Layout layout) {
        return plan(new Round(layout, policy));
    }

    private static Plan plan(Round round) {
        // A cluster's own tablets are all local or all shared.
        Balancer own = round.tablets(Pool.SHARED).isEmpty()
                ? new LocalBalancer(round)
                : new RemoteBalancer(round, Pool.SHARED);
        for (Balancer balancer : List.of(own, new RemoteBalancer(round, Pool.REMOTE))) {
            balancer.allocateUnassigned();
            balancer.moveShards();
            balancer.balance();
        }
        return round.plan();
    }

    /**
     * Runs rounds until nothing moves.
     *
     * @param checkCancelled runs at each move, and throws to give up
     */
    public Forecast forecast(Layout layout, Runnable checkCancelled) {
        Policy unhurried = policy.unhurried();
        Layout now = new Layout(layout.cluster(), layout.tablets(), layout.colocations(), Activity.NONE);
        List<Move> moves = new ArrayList<>();
        Plan plan = plan(new Round(now, unhurried, checkCancelled));
        while (!plan.changesNothing()) {
            moves.addAll(plan.moves());
            now = now.after(plan);
            plan = plan(new Round(now, unhurried, checkCancelled));
        }
        return new Forecast(moves, plan.waiting(), now);
    }

    /** Gives remote tablets all the replicas that they lack and that some node can take, and moves none. */
    public Layout assignRemote(Layout layout) {
        Layout now = layout;
        while (true) {
            Round round = new Round(now, policy.unhurried());
            new RemoteBalancer(round, Pool.REMOTE).allocateUnassigned();
            Plan plan = round.plan();
            if (plan.changesNothing()) {
                return now;
            }
            now = now.after(plan);
        }
    }

    /** Each tablet's state, by id, in the layout's order. */
    public Map<Long, Health> health(Layout layout) {
        Round round = new Round(layout, policy);
        Map<Long, Health> states = new LinkedHashMap<>();
        layout.tablets().forEach(tablet -> states.put(tablet.id(), new Diagnosis(round, tablet).health()));
        return states;
    }

    /** What each decider says about each node, for the tablets with the given ids. */
    public List<Explanation> explain(Layout layout, Set<Long> tabletIds) {
        Round round = new Round(layout, policy);
        layout.activity().running().stream()
                .filter(move -> move.action() == Move.Action.COPY)
                .forEach(move -> round.traffic().startCopy(move.sourceId(), move.backendId()));
        return layout.tablets().stream()
                .filter(tablet -> tabletIds.contains(tablet.id()))
                .map(tablet -> explain(round, tablet))
                .toList();
    }

    /**
     * Places new tablets of one table, each replica on the lightest node of its group that the deciders accept.
     *
     * @param tableReplicas how many replicas the table already has, by node id
     * @param tablets the allocation of each new tablet
     */
    public Placement place(ClusterState state, Pool pool, Map<Long, Integer> tableReplicas, List<Allocation> tablets) {
        return new NewTablets(state, pool, policy.deciders(), tableReplicas).place(tablets);
    }

    private static Explanation explain(Round round, TabletState tablet) {
        Diagnosis found = new Diagnosis(round, tablet);
        List<NodeDecision> nodes = new ArrayList<>();
        for (NodeState node : round.nodes()) {
            Copy there = tablet.copyOn(node.id());
            if (there != null && there.state() == Copy.State.COMPLETE) {
                nodes.add(round.deciders().canRemain(Diagnosis.held(round, tablet, node), node, round.traffic()));
            } else {
                String group = Diagnosis.groupFor(tablet, node);
                Replica replica = round.replica(
                        tablet,
                        group,
                        round.peers(tablet, node.id()),
                        tablet.bytesToCopyTo(node.id()),
                        round.source(tablet, group));
                nodes.add(round.deciders().canPlace(replica, node, round.traffic()));
            }
        }
        return new Explanation(tablet.id(), found.health(), found.priority(), nodes);
    }
}
