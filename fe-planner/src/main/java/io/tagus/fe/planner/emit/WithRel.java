package io.tagus.fe.planner.emit;

import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;

/** A query, after the definitions that its {@link DefinedRel} leaves read. Each is computed once, and may read earlier ones. */
public final class WithRel extends AbstractRelNode {
    private final List<RelNode> definitions;
    private final RelNode body;

    public WithRel(List<RelNode> definitions, RelNode body) {
        super(body.getCluster(), body.getCluster().traitSet());
        this.definitions = List.copyOf(definitions);
        this.body = body;
        this.rowType = body.getRowType();
    }

    public List<RelNode> definitions() {
        return definitions;
    }

    public RelNode body() {
        return body;
    }

    @Override
    public List<RelNode> getInputs() {
        return Stream.concat(definitions.stream(), Stream.of(body)).toList();
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new WithRel(inputs.subList(0, inputs.size() - 1), inputs.get(inputs.size() - 1));
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        getInputs().forEach(input -> writer.input("input", input));
        return writer;
    }
}
