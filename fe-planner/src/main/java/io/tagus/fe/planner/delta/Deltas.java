package io.tagus.fe.planner.delta;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.planner.scan.TabletScan;
import io.tagus.fe.planner.stream.PendingRead;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Intersect;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Minus;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/**
 * Derives the delta of a query, with one rule for each operator. A rebuild is the delta since the empty table, so the
 * same rules make both, and cannot disagree about what is stored.
 *
 * @param since null for the delta since the empty table
 */
record Deltas(@Nullable Since since) {
    static final Deltas FROM_EMPTY = new Deltas(null);

    /**
     * The last refresh.
     *
     * @param pending what has happened to each table since, by its id
     * @param stored the identity and the state of each row that it left in the view
     */
    record Since(CatalogState state, Map<Long, PendingRead> pending, RelNode stored) {}

    Delta of(RelNode operator) {
        if (operator instanceof TabletScan scan) {
            return ScanRule.apply(scan, this);
        }
        if (operator instanceof Filter filter) {
            return FilterRule.apply(filter, this);
        }
        if (operator instanceof Project project) {
            return ProjectRule.apply(project, this);
        }
        if (operator instanceof Aggregate aggregate) {
            return AggregateRule.apply(aggregate, this);
        }
        throw refusal(describe(operator));
    }

    /** Refuses an expression whose value depends on other rows than its own. */
    static void checkRowByRow(List<RexNode> expressions) {
        if (RexOver.containsOver(expressions, null)) {
            throw refusal("plan node: window function");
        }
        if (RexUtil.SubQueryFinder.find(expressions) != null) {
            throw refusal("plan node: subquery in an expression");
        }
    }

    static TagusException refusal(String what) {
        return ErrorCode.UNSUPPORTED.error("IVM does not support %s", what);
    }

    private static String describe(RelNode operator) {
        if (operator instanceof Join join) {
            return "join type: " + join.getJoinType() + " JOIN";
        }
        if (operator instanceof Union union) {
            return union.all ? "plan node: UNION ALL" : "UNION DISTINCT";
        }
        if (operator instanceof Sort sort) {
            return "plan node: " + (sort.fetch == null && sort.offset == null ? "ORDER BY" : "LIMIT");
        }
        if (operator instanceof Intersect || operator instanceof Minus) {
            return "plan node: " + (operator instanceof Minus ? "EXCEPT" : "INTERSECT");
        }
        return "plan node: " + (operator instanceof Values ? "constant rows" : "scan of a system table");
    }
}
