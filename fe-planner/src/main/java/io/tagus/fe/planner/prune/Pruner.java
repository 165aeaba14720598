package io.tagus.fe.planner.prune;

import io.tagus.be.api.FragmentRunner;
import io.tagus.be.api.repository.RepositoryLocation;
import io.tagus.fe.catalog.model.Repository;
import io.tagus.fe.planner.emit.DefinedRel;
import io.tagus.fe.planner.emit.WithRel;
import io.tagus.fe.planner.scan.Demand;
import io.tagus.fe.planner.scan.Leaves;
import io.tagus.fe.planner.scan.RemoteRead;
import io.tagus.fe.planner.scan.Slice;
import io.tagus.fe.planner.scan.TabletScan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Carries a query's demand down to each of its scans, and drops the partitions and tablets that cannot meet it. */
public final class Pruner {
    private final Constants constants;
    private final Function<Repository, RepositoryLocation> locator;
    private final Map<Integer, ImmutableBitSet> readOfDefinitions = new HashMap<>();

    /** @param runner works out constant expressions, under the given id. It is never asked to read a table */
    public Pruner(FragmentRunner runner, String queryId, Function<Repository, RepositoryLocation> locator) {
        this.locator = locator;
        this.constants = new Constants(runner, queryId);
    }

    /** The same operators, over narrowed scans. */
    public RelNode prune(RelNode query) {
        return prune(query, Demand.everything(query));
    }

    /** The parts of a scan that may have a row with these values, given by their columns' places. */
    public static List<Slice> slicesWith(TabletScan scan, Map<Integer, Object> values) {
        List<Condition> parts = new ArrayList<>();
        values.forEach((place, value) -> parts.add(new Condition.In(place, ValueSet.only(value))));
        return slicesThatMayMatch(scan, new Condition.All(parts));
    }

    private RelNode prune(RelNode node, Demand demand) {
        if (node instanceof TabletScan scan) {
            Condition condition = ConditionReader.read(scan, demand.filters(), constants);
            TabletScan narrow = scan.narrowed(slicesThatMayMatch(scan, condition), demand);
            return RemoteRead.suits(scan)
                    ? narrow.readAs(new RemoteRead(
                            scan.repository().map(locator).orElse(null), RowGroupFilters.of(narrow, condition)))
                    : narrow;
        }
        if (node instanceof WithRel with) {
            return pruneWith(with);
        }
        if (node instanceof DefinedRel defined) {
            readOfDefinitions.merge(defined.number(), demand.columns(), ImmutableBitSet::union);
        }
        List<Demand> demands = InputDemands.of(node, demand);
        List<RelNode> inputs = new ArrayList<>();
        for (int i = 0; i < demands.size(); i++) {
            inputs.add(prune(node.getInput(i), demands.get(i)));
        }
        return Leaves.rebuild(node, inputs, this::prune);
    }

    /** A definition is needed for the columns that any of its readers needs, and those all come after it. */
    private RelNode pruneWith(WithRel with) {
        RelNode body = prune(with.body());
        List<RelNode> definitions = new ArrayList<>(with.definitions());
        for (int i = definitions.size() - 1; i >= 0; i--) {
            ImmutableBitSet columns = readOfDefinitions.getOrDefault(i, ImmutableBitSet.of());
            definitions.set(i, prune(definitions.get(i), new Demand(List.of(), columns)));
        }
        return new WithRel(definitions, body);
    }

    private static List<Slice> slicesThatMayMatch(TabletScan scan, Condition condition) {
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
