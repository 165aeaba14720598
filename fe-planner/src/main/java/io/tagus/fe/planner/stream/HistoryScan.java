package io.tagus.fe.planner.stream;

import io.tagus.fe.planner.scan.Leaves;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;

/**
 * A table's past in a FROM clause: {@code @incr}, {@code changelog()} or time travel. It is a leaf until the query is
 * run, so that nothing takes it for a read of the table's rows, and so that describing the query checks no TTL.
 */
public final class HistoryScan extends AbstractRelNode {
    private final RelNode rows;
    private final Runnable checkRetention;

    HistoryScan(RelNode rows, Runnable checkRetention) {
        super(rows.getCluster(), rows.getCluster().traitSetOf(Convention.NONE));
        this.rows = rows;
        this.checkRetention = checkRetention;
    }

    /** Replaces each of these leaves by its operators. */
    public static RelNode expand(RelNode query) {
        return Leaves.replace(query, leaf -> leaf instanceof HistoryScan scan ? scan.operators() : leaf);
    }

    private RelNode operators() {
        checkRetention.run();
        return rows;
    }

    @Override
    protected RelDataType deriveRowType() {
        return rows.getRowType();
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("rows", rows.getId());
    }
}
