package io.tagus.fe.planner;

import io.tagus.fe.planner.context.OutputColumn;
import io.tagus.fe.planner.fragment.RootRule;
import io.tagus.fe.planner.scan.TabletScan;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/** A query that lacks only its backends. It can be placed again when one of them fails. */
record PrunedQuery(
        RelNode rel, List<OutputColumn> columns, List<TabletScan> scans, RootRule rootRule, boolean colocates) {}
