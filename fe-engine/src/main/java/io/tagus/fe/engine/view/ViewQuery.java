package io.tagus.fe.engine.view;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.MaterializedView;
import io.tagus.fe.catalog.model.MaterializedView.Definition;
import io.tagus.fe.catalog.model.MaterializedView.PartitionBy;
import io.tagus.fe.catalog.model.Relation;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.engine.query.Queries;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.parser.SqlParser;
import io.tagus.fe.planner.ResolvedQuery;
import io.tagus.fe.planner.delta.IncrementalPlan;
import io.tagus.fe.planner.scan.Leaves;
import io.tagus.fe.planner.scan.TabletScan;
import io.tagus.fe.planner.stream.HistoryScan;
import io.tagus.fe.planner.view.PartitionLineage;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Values;
import org.jspecify.annotations.Nullable;

/** A view's query as one statement sees it, with that statement's rights checked. */
public final class ViewQuery {
    private final Definition definition;
    private final ViewOptions options;
    private final CatalogState state;
    private final LocalDateTime now;
    private final ResolvedQuery resolved;
    private final @Nullable Integer partitionOutput;
    private final @Nullable PartitionLineage lineage;

    /** @param execution has the definition's database and time zone */
    public ViewQuery(Queries queries, Execution execution, Definition definition) {
        this.definition = definition;
        this.options = ViewOptions.of(definition.properties());
        this.state = execution.state();
        this.now = LocalDateTime.ofInstant(execution.now(), execution.timeZone());
        this.resolved = queries.analyze(execution, new SqlParser().parseQuery(definition.sql()));
        if (!Leaves.of(resolved.rel(), HistoryScan.class).isEmpty()) {
            throw ErrorCode.UNSUPPORTED.error(
                    "A materialized view over @incr, changelog() or time travel is not supported. Read the table itself.");
        }
        for (Relation relation : resolved.relations()) {
            if (relation instanceof Stream) {
                throw ErrorCode.UNSUPPORTED.error(
                        "A materialized view over a stream is not supported. Read the table of '%s' instead.",
                        relation.name());
            }
        }
        PartitionBy by = definition.partitionBy();
        if (by == null) {
            this.partitionOutput = null;
            this.lineage = null;
        } else {
            this.partitionOutput = StorageLayout.output(definition, resolved.columns(), by.column());
            this.lineage = new PartitionLineage(resolved.rel(), partitionOutput, by.column());
        }
    }

    /** An existing view's query, over the columns that its tables had at first, if those are enough. */
    static ViewQuery of(Queries queries, Execution execution, MaterializedView view) {
        CatalogState whole = execution.state();
        CatalogState narrow = Sources.withoutLaterColumns(whole, view);
        if (narrow.equals(whole)) {
            return new ViewQuery(queries, execution, view.definition());
        }
        try {
            execution.show(narrow);
            return new ViewQuery(queries, execution, view.definition());
        } catch (TagusException needsLaterColumns) {
            execution.show(whole);
            return new ViewQuery(queries, execution, view.definition());
        } finally {
            execution.show(whole);
        }
    }

    /** The catalog that it was resolved in. */
    CatalogState state() {
        return state;
    }

    ViewOptions options() {
        return options;
    }

    public ResolvedQuery resolved() {
        return resolved;
    }

    public List<Table> tables() {
        return resolved.relations().stream()
                .filter(Table.class::isInstance)
                .map(Table.class::cast)
                .toList();
    }

    /** Whether its result can change while its tables do not. */
    boolean isVolatile() {
        return !resolved.volatileCalls().isEmpty()
                || !Leaves.of(resolved.rel()).stream()
                        .allMatch(leaf -> leaf instanceof TabletScan || leaf instanceof Values);
    }

    /** @throws TagusException UNSUPPORTED, naming what in the query cannot be maintained */
    public IncrementalPlan incrementalPlan() {
        return incrementalPlan(resolved.rel());
    }

    /** Whether an incremental refresh reads the table's changes. A mounted table has none. */
    boolean needsChangesOf(Table table) {
        return !options.excludes(state, table) && state.mountOf(table).isEmpty();
    }

    /** @param rows the query, or what {@link #within} made of it */
    IncrementalPlan incrementalPlan(RelNode rows) {
        Set<Long> excluded = tables().stream()
                .filter(table -> !needsChangesOf(table))
                .map(Table::id)
                .collect(Collectors.toSet());
        return IncrementalPlan.of(
                rows, resolved.volatileCalls(), new IncrementalPlan.Options(excluded, partitionOutput));
    }

    public Table.Partitioning.Kind partitioning() {
        return lineage == null
                ? Table.Partitioning.Kind.NONE
                : lineage.origins().get(0).table().partitioning().kind();
    }

    /** The partitions that the view should have now. */
    public List<ViewPartition> partitions() {
        PartitionBy by = definition.partitionBy();
        if (lineage == null || by == null) {
            return List.of(new ViewPartition(new Bounds.Rest(), List.of()));
        }
        return new PartitionMapping(by, options.cutoff(now)).of(state, lineage.origins());
    }

    /** Whether a change to a partition of the table bears on one partition of the view alone. */
    boolean follows(Table table) {
        return lineage != null && lineage.confines(table.id());
    }

    /** The query's rows for some of the view's partitions. */
    RelNode within(List<ViewPartition> partitions) {
        return lineage == null ? resolved.rel() : lineage.within(state, ViewPartition.sourceIds(partitions));
    }
}
