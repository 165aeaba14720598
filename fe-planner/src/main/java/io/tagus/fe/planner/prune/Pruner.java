package io.tagus.fe.planner.prune;

import io.tagus.be.api.FragmentRunner;
import io.tagus.fe.planner.scan.Demand;
import io.tagus.fe.planner.scan.Leaves;
import io.tagus.fe.planner.scan.Slice;
import io.tagus.fe.planner.scan.TabletScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/** Carries a query's demand down to each of its scans, and drops the partitions and tablets that cannot meet it. */
public final class Pruner {
    private final Constants constants;

    /** @param runner works out constant expressions, under the given id. It is never asked to read a table */
    public Pruner(FragmentRunner runner, String queryId) {
        this.constants = new Constants(runner, queryId);
    }

    /** The same operators, over narrowed scans. */
    public RelNode prune(RelNode query) {
        return prune(query, Demand.everything(query));
    }

    private RelNode prune(RelNode node, Demand demand) {
        if (node instanceof TabletScan scan) {
            return scan.narrowed(slicesThatMayMatch(scan, demand.filters()), demand);
        }
        List<Demand> demands = InputDemands.of(node, demand);
        List<RelNode> inputs = new ArrayList<>();
        for (int i = 0; i < demands.size(); i++) {
            inputs.add(prune(node.getInput(i), demands.get(i)));
        }
        return Leaves.rebuild(node, inputs, this::prune);
    }

    private List<Slice> slicesThatMayMatch(TabletScan scan, List<RexNode> filters) {
        Condition condition = ConditionReader.read(scan, filters, constants);
        if (condition.equals(Condition.ALWAYS)) {
            return scan.slices();
        }
        PartitionPruning partitions = new PartitionPruning(scan.table(), condition);
        Optional<BucketPruning> buckets = BucketPruning.of(scan.table(), condition);
        return scan.slices().stream()
                .filter(slice -> partitions.mayMatch(slice.partition().bounds()))
                .map(slice -> buckets.map(pruning -> pruning.prune(slice)).orElse(slice))
                .filter(slice -> !slice.tablets().isEmpty())
                .toList();
    }
}
