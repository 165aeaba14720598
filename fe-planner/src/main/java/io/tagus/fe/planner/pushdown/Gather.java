package io.tagus.fe.planner.pushdown;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;

/** The rows that its input yields on each backend, brought to the root in no order. None lies under another. */
public final class Gather extends SingleRel {
    private final Reads reads;

    Gather(RelNode input, Reads reads) {
        super(input.getCluster(), input.getCluster().traitSet(), input);
        this.reads = reads;
    }

    public Reads reads() {
        return reads;
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Gather(sole(inputs), reads);
    }
}
