package io.tagus.fe.planner.emit;

import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;

/** A leaf that reads a definition of the statement's {@link WithRel}. */
public final class DefinedRel extends AbstractRelNode {
    private final int number;

    /** @param number the definition's place, from 0 */
    public DefinedRel(RelNode definition, int number) {
        super(definition.getCluster(), definition.getCluster().traitSet());
        this.number = number;
        this.rowType = definition.getRowType();
    }

    public int number() {
        return number;
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("number", number);
    }
}
