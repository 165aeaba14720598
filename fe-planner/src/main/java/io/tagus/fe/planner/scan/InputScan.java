package io.tagus.fe.planner.scan;

import io.tagus.be.api.query.Input;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.planner.context.OutputColumn;
import io.tagus.fe.planner.types.Types;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.jspecify.annotations.Nullable;

/** Reads rows that are in no tablet: those of a system table, a table function or a {@link BoundTable}. */
public final class InputScan extends AbstractRelNode {
    private final String name;
    private final List<OutputColumn> columns;
    private final Supplier<Input> input;
    private final @Nullable Node node;

    /**
     * @param name differs between scans of different rows
     * @param input not called for a query that is only described
     * @param node the backend that must read the input, or null if any may, or the frontend
     */
    public InputScan(
            RelOptCluster cluster,
            String name,
            List<OutputColumn> columns,
            Supplier<Input> input,
            @Nullable Node node) {
        super(cluster, cluster.traitSetOf(Convention.NONE));
        this.name = name;
        this.columns = columns;
        this.input = input;
        this.node = node;
    }

    public String name() {
        return name;
    }

    public Input input() {
        return input.get();
    }

    public @Nullable Node node() {
        return node;
    }

    @Override
    protected RelDataType deriveRowType() {
        RelDataTypeFactory factory = getCluster().getTypeFactory();
        RelDataTypeFactory.Builder row = factory.builder();
        columns.forEach(column -> row.add(column.name(), Types.toRel(factory, column.type(), column.nullable())));
        return row.build();
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("name", name);
    }
}
