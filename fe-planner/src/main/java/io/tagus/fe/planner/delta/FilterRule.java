package io.tagus.fe.planner.delta;

import io.tagus.common.ErrorCode;
import java.util.List;
import org.apache.calcite.rel.core.Filter;

/** A filter changes by those changes of its input that pass it. */
final class FilterRule {
    private FilterRule() {}

    static Delta apply(Filter filter, Deltas deltas) {
        Deltas.checkRowByRow(List.of(filter.getCondition()));
        ScanRule.checkNoRowFacts(filter.getInput(), List.of(filter.getCondition()));
        Delta input = deltas.of(filter.getInput());
        if (input.form() == Delta.Form.GROUPS) {
            // The view would have no row in which to keep the state of a group that the filter drops.
            throw ErrorCode.UNSUPPORTED.error(
                    "IVM aggregate must be the top-level operator, but HAVING or an outer WHERE filters its groups");
        }
        return input.with(Rows.over(input.rel()).filter(filter.getCondition()).build());
    }
}
