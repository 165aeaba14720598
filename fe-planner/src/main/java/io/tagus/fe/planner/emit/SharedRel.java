package io.tagus.fe.planner.emit;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;

/** Rows that are computed once, for all the nodes of a query that have this number. They read no outer column. */
public final class SharedRel extends SingleRel {
    private final int number;

    public SharedRel(RelNode input, int number) {
        super(input.getCluster(), input.getCluster().traitSet(), input);
        this.number = number;
    }

    public int number() {
        return number;
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new SharedRel(sole(inputs), number);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("number", number);
    }
}
