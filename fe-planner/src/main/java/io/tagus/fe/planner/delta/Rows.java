package io.tagus.fe.planner.delta;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.planner.types.Algebra;
import io.tagus.fe.planner.types.Literals;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;

/** Shorthands for rules that address columns by their place. */
final class Rows {
    private Rows() {}

    /** A builder with the operator on its stack. */
    static RelBuilder over(RelNode rel) {
        return Algebra.builder(rel.getCluster()).push(rel);
    }

    static List<RexNode> fields(RelNode rel, int first, int count) {
        return IntStream.range(first, first + count)
                .<RexNode>mapToObj(index -> RexInputRef.of(index, rel.getRowType()))
                .toList();
    }

    /** The projection of runs of expressions, one after another. */
    static RelNode project(RelNode rel, List<List<RexNode>> runs) {
        return over(rel)
                .project(runs.stream().flatMap(Collection::stream).toList())
                .build();
    }

    static RexNode number(RelNode rel, long value) {
        return Literals.of(rel.getCluster().getRexBuilder(), value, ColumnType.BIGINT);
    }
}
