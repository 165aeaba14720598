package io.tagus.fe.planner.view;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.planner.function.DuckDbOperator;
import io.tagus.fe.planner.scan.Leaves;
import io.tagus.fe.planner.scan.TabletScan;
import io.tagus.fe.planner.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexVisitorImpl;
import org.apache.calcite.sql.SqlKind;

/**
 * Traces a query's column to the partition columns that it shows. Every operator on the way must keep rows with
 * different values apart, so that the query over some partitions gives just its rows for their values.
 */
public final class PartitionLineage {
    private static final Pattern TRUNCATION = Pattern.compile("date_trunc\\('(\\w+)', \\$1\\)");

    private final RelNode query;
    private final int output;
    private final String name;
    /** One for each scan that the column comes from. */
    private final List<Origin> origins = new ArrayList<>();

    /**
     * A table whose partitions the column follows.
     *
     * @param position among the table's partition columns
     * @param truncations what the query applies to the value, in order
     */
    public record Origin(Table table, int position, List<DateUnit> truncations) {}

    /** @throws TagusException INVALID, saying why the column follows no partitions */
    public PartitionLineage(RelNode query, int output, String name) {
        this.query = query;
        this.output = output;
        this.name = name;
        trace(query, output, List.of(), (scan, origin) -> {
            origins.add(origin);
            return scan;
        });
        if (origins().stream().map(origin -> origin.table().id()).distinct().count()
                < origins().size()) {
            throw refusal("it comes from one table in different ways");
        }
        if (origins.stream()
                        .map(origin -> origin.table().partitioning().kind())
                        .distinct()
                        .count()
                > 1) {
            throw refusal("it comes from tables partitioned by RANGE and by LIST");
        }
    }

    /** One for each table. */
    public List<Origin> origins() {
        return origins.stream().distinct().toList();
    }

    /** Whether the query reads a table only where the column comes from, so that a change bears on one partition. */
    public boolean confines(long tableId) {
        long followed = origins.stream()
                .filter(origin -> origin.table().id() == tableId)
                .count();
        return followed > 0
                && followed
                        == Leaves.of(query, TabletScan.class).stream()
                                .filter(scan -> scan.table().id() == tableId)
                                .count();
    }

    /** The query over only these partitions of the origins. */
    public RelNode within(CatalogState state, Set<Long> partitionIds) {
        return trace(query, output, List.of(), (scan, origin) -> {
            List<Partition> kept = scan.partitions().stream()
                    .filter(partition -> partitionIds.contains(partition.id()))
                    .toList();
            return kept.size() == scan.partitions().size()
                    ? scan
                    : TabletScan.live(scan.getCluster(), state, scan.table(), kept);
        });
    }

    /** The operator, with the scans that a column comes from replaced. */
    private RelNode trace(
            RelNode rel, int column, List<DateUnit> truncations, BiFunction<TabletScan, Origin, RelNode> replacement) {
        if (rel instanceof TabletScan scan && !scan.isChanges()) {
            return replacement.apply(scan, new Origin(scan.table(), position(scan, column), truncations));
        }
        List<RelNode> inputs = new ArrayList<>(rel.getInputs());
        if (rel instanceof SetOp) {
            inputs.replaceAll(input -> trace(input, column, truncations, replacement));
        } else if (rel instanceof Join join) {
            int leftWidth = join.getLeft().getRowType().getFieldCount();
            int side = column < leftWidth ? 0 : 1;
            if (side == 0
                    ? join.getJoinType().generatesNullsOnLeft()
                    : join.getJoinType().generatesNullsOnRight()) {
                throw refusal("it is on the side of an outer join that is padded with NULL");
            }
            inputs.set(side, trace(inputs.get(side), column - side * leftWidth, truncations, replacement));
        } else if (rel instanceof Project project) {
            List<DateUnit> all = new ArrayList<>(truncations);
            RexInputRef source = source(project.getProjects().get(column), all);
            checkWindows(project, source);
            inputs.set(0, trace(inputs.get(0), source.getIndex(), all, replacement));
        } else if (rel instanceof Aggregate aggregate) {
            inputs.set(0, trace(inputs.get(0), groupKey(aggregate, column), truncations, replacement));
        } else if (rel instanceof Filter || (rel instanceof Sort sort && sort.fetch == null && sort.offset == null)) {
            inputs.set(0, trace(inputs.get(0), column, truncations, replacement));
        } else {
            throw refusal(
                    rel instanceof Sort
                            ? "LIMIT picks rows from all partitions"
                            : "it does not come from the rows of a table");
        }
        return inputs.equals(rel.getInputs()) ? rel : rel.copy(rel.getTraitSet(), inputs);
    }

    private int position(TabletScan scan, int column) {
        Table table = scan.table();
        List<Column> columns = table.schema().columns();
        List<Integer> partitioning = table.partitioning().fieldIds();
        int position = column < columns.size()
                ? partitioning.indexOf(columns.get(column).fieldId())
                : -1;
        if (position < 0) {
            throw refusal("table '%s' is not partitioned by '%s'"
                    .formatted(table.name(), scan.columns().get(column).name()));
        }
        if (table.partitioning().kind() == Table.Partitioning.Kind.RANGE && partitioning.size() > 1) {
            throw refusal("the ranges of table '%s' have several columns".formatted(table.name()));
        }
        return position;
    }

    /** The column under an expression, whose truncations go to the front of the list. */
    private RexInputRef source(RexNode expression, List<DateUnit> truncations) {
        if (expression instanceof RexInputRef column) {
            return column;
        }
        if (expression instanceof RexCall call && call.getOperands().size() == 1) {
            RexNode operand = call.getOperands().get(0);
            Matcher truncation = TRUNCATION.matcher(
                    call.getOperator() instanceof DuckDbOperator operator ? operator.template() : "");
            if (truncation.find() && call.getOperator().getName().equals("DATE_TRUNC")) {
                truncations.add(0, DateUnit.of(truncation.group(1)));
                return source(operand, truncations);
            }
            if (call.isA(SqlKind.CAST) && Types.of(call).equals(Types.of(operand))) {
                return source(operand, truncations);
            }
        }
        throw refusal("it is computed by something other than date_trunc");
    }

    private void checkWindows(Project project, RexInputRef column) {
        new RexVisitorImpl<Boolean>(true) {
            @Override
            public Boolean visitOver(RexOver over) {
                if (!over.getWindow().partitionKeys.contains(column)) {
                    throw refusal("a window function is not partitioned by it");
                }
                return true;
            }
        }.visitEach(project.getProjects());
    }

    private int groupKey(Aggregate aggregate, int column) {
        if (column < aggregate.getGroupCount()) {
            int key = aggregate.getGroupSet().nth(column);
            if (aggregate.getGroupSets().stream().allMatch(set -> set.get(key))) {
                return key;
            }
        }
        throw refusal("it is not a key of every group");
    }

    private TagusException refusal(String why) {
        return ErrorCode.INVALID.error(
                "Unable to find a suitable base table for partitioning by '%s': %s. "
                        + "Name a column that shows the partition column of an input, or leave out PARTITION BY.",
                name, why);
    }
}
