package io.tagus.fe.planner;

import io.tagus.be.api.FragmentRunner;
import io.tagus.be.api.repository.RepositoryLocation;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Repository;
import io.tagus.fe.planner.analysis.AnalyzedQuery;
import io.tagus.fe.planner.analysis.Analyzer;
import io.tagus.fe.planner.context.OutputColumn;
import io.tagus.fe.planner.context.SystemTable;
import io.tagus.fe.planner.context.SystemTables;
import io.tagus.fe.planner.fragment.Backends;
import io.tagus.fe.planner.fragment.RootRule;
import io.tagus.fe.planner.prune.Pruner;
import io.tagus.fe.planner.scan.InputScan;
import io.tagus.fe.planner.scan.Leaves;
import io.tagus.fe.planner.scan.StreamScans;
import io.tagus.fe.planner.scan.TabletScan;
import io.tagus.fe.planner.stream.HistoryScan;
import io.tagus.fe.planner.types.Types;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlNode;

/** Turns queries into plans. It keeps nothing between statements. */
public final class Planner {
    private final Analyzer analyzer = new Analyzer();
    private final SystemTables systemTables;
    private final StreamScans streams;
    private final FragmentRunner calculator;
    private final Function<Repository, RepositoryLocation> locator;

    /**
     * @param calculator works out the constant expressions that pruning compares with; it reads no table
     * @param locator says how backends reach a repository
     */
    public Planner(
            SystemTables systemTables,
            StreamScans streams,
            FragmentRunner calculator,
            Function<Repository, RepositoryLocation> locator) {
        this.systemTables = systemTables;
        this.streams = streams;
        this.calculator = calculator;
        this.locator = locator;
    }

    /** Looks up the query's names, and checks that the reader may select from each. This needs no backend. */
    public ResolvedQuery resolve(SqlNode query, SystemTable.Reader reader, PlanOptions options) {
        CatalogResolver tables = new CatalogResolver(reader, options, systemTables, streams);
        return resolved(analyzer.analyze(query, reader.session(), tables), tables);
    }

    /** The same, noting what it finds. The options must bind no tables. */
    public ResolvedQuery resolve(SqlNode query, SystemTable.Reader reader, PlanOptions options, Footprint footprint) {
        CatalogResolver tables = new CatalogResolver(reader, options, systemTables, streams);
        return resolved(
                analyzer.analyze(
                        query, footprint.watching(reader.session()), footprint.watching(tables, reader.state())),
                tables);
    }

    private static ResolvedQuery resolved(AnalyzedQuery analyzed, CatalogResolver tables) {
        return new ResolvedQuery(analyzed.rel(), analyzed.columns(), analyzed.volatileCalls(), tables.relations());
    }

    /**
     * @param colocates whether joins and aggregates may run bucket by bucket
     * @param queryId that of the statement
     */
    public QueryPlan plan(
            RelNode query,
            List<OutputColumn> columns,
            PlanOptions options,
            Backends backends,
            boolean colocates,
            String queryId) {
        return prune(query, columns, options, colocates, queryId).placedOn(backends);
    }

    /** The part of {@link #plan} that is the same for every engine. */
    public PrunedQuery prune(
            RelNode query, List<OutputColumn> columns, PlanOptions options, boolean colocates, String queryId) {
        RelNode pruned = new Pruner(calculator, queryId, locator).prune(HistoryScan.expand(streams.expand(query)));
        Node required = Leaves.of(pruned, InputScan.class).stream()
                .map(InputScan::node)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        RootRule rule = new RootRule(options.writes(), options.preferredNodeIds(), required);
        return new PrunedQuery(pruned, columns, Leaves.of(pruned, TabletScan.class), rule, colocates);
    }

    /** The columns of operators that were built by hand, named after their fields. */
    public static List<OutputColumn> columnsOf(RelNode query) {
        return query.getRowType().getFieldList().stream()
                .map(field -> new OutputColumn(
                        field.getName(),
                        Types.toColumn(field.getType()),
                        field.getType().isNullable(),
                        null))
                .toList();
    }
}
