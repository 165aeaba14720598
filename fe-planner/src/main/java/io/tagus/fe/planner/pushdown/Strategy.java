package io.tagus.fe.planner.pushdown;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.hint.Hintable;
import org.apache.calcite.rel.hint.RelHint;

/** How an operator is run over several backends. It carries this as a hint, which only EXPLAIN reads. */
enum Strategy {
    COLOCATE,
    REPLICATED,
    PARTIAL,
    MERGE;

    List<RelHint> hints() {
        return List.of(RelHint.builder(name()).build());
    }

    <T extends RelNode & Hintable> RelNode mark(T operator) {
        return operator.withHints(hints());
    }
}
