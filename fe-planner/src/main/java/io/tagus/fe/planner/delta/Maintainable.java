package io.tagus.fe.planner.delta;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.planner.prune.InputDemands;
import io.tagus.fe.planner.scan.Demand;
import io.tagus.fe.planner.scan.TabletScan;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexSubQuery;

/** Refuses a query that no delta can keep up to date. */
final class Maintainable {
    private Maintainable() {}

    static void check(RelNode query, List<String> volatileCalls, Set<Long> excludedTableIds) {
        if (!volatileCalls.isEmpty()) {
            throw refusal("non-deterministic expression: " + String.join(", ", volatileCalls));
        }
        check(query, Demand.everything(query), excludedTableIds);
    }

    private static void check(RelNode node, Demand demand, Set<Long> excluded) {
        if (node instanceof TabletScan scan) {
            checkScan(scan, demand, excluded);
        } else if (node.getInputs().isEmpty() && !(node instanceof Values)) {
            throw refusal("plan node: scan of a system table or table function");
        }
        List<Demand> demands = InputDemands.of(node, demand);
        for (int i = 0; i < demands.size(); i++) {
            check(node.getInput(i), demands.get(i), excluded);
        }
        Exprs.parts(Exprs.of(node), RexSubQuery.class)
                .forEach(subquery -> check(subquery.rel, Demand.everything(subquery.rel), excluded));
    }

    private static void checkScan(TabletScan scan, Demand demand, Set<Long> excluded) {
        Table table = scan.table();
        if (excluded.contains(table.id())) {
            return;
        }
        Table.Changelog changelog = table.changelog();
        if (changelog == null) {
            throw ErrorCode.UNSUPPORTED.error(
                    "IVM needs \"changelog.enable\" = \"true\", but changelog is not enabled for table '%s'",
                    table.name());
        }
        if (table.schema().isUnique() && !changelog.beforeImages()) {
            throw ErrorCode.UNSUPPORTED.error(
                    "IVM requires base mow table '%s' to enable changelog.need_historical_value=true", table.name());
        }
        // A row that goes bears the TSO and LSN of its removal, not those it came with, so they would not cancel.
        int fact = demand.columns().nextSetBit(table.schema().columns().size());
        if (fact >= 0) {
            throw refusal("the hidden column " + scan.columns().get(fact).name());
        }
    }

    private static TagusException refusal(String what) {
        return ErrorCode.UNSUPPORTED.error("IVM does not support %s", what);
    }
}
