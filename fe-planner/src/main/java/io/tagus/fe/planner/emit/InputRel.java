package io.tagus.fe.planner.emit;

import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;

/** A leaf that reads one of a fragment's inputs, whose columns {@code c0, c1, ...} are this row's fields. */
public final class InputRel extends AbstractRelNode {
    private final String name;

    public InputRel(RelOptCluster cluster, String name, RelDataType rowType) {
        super(cluster, cluster.traitSetOf(Convention.NONE));
        this.name = name;
        this.rowType = rowType;
    }

    public String name() {
        return name;
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("name", name);
    }
}
