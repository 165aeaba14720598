package io.tagus.fe.planner.delta;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Schema;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.planner.scan.ScanColumn;
import io.tagus.fe.planner.scan.TabletScan;
import io.tagus.fe.planner.stream.PendingRead;
import io.tagus.fe.planner.stream.StreamRange;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexNode;

/** A table changes by its pending changes, each weighing its sign. A row's identity is its unique key, if it has one. */
final class ScanRule {
    private ScanRule() {}

    static Delta apply(TabletScan scan, Deltas deltas) {
        Table table = scan.table();

        Schema schema = table.schema();
        int identity = schema.isUnique() ? schema.keyCount() : 0;
        Deltas.Since since = deltas.since();
        if (since == null) {
            return new Delta(weighted(scan, identity), Delta.Form.INSERTS, identity, 0);
        }
        PendingRead all = since.pending().get(table.id());
        if (all == null) {
            RelNode none = weighted(TabletScan.live(scan.getCluster(), since.state(), table, List.of()), identity);
            return new Delta(none, Delta.Form.INSERTS, identity, 0);
        }
        PendingRead pending = within(all, scan.partitions());
        RelNode rows = weighted(pending.changes(scan.getCluster()), identity);
        if (!pending.ranges(StreamRange.Kind.IMAGE).isEmpty()) {
            rows = Rows.over(rows)
                    .push(weighted(pending.image(scan.getCluster()), identity))
                    .union(true)
                    .build();
        }
        return new Delta(rows, schema.isUnique() ? Delta.Form.CHANGES : Delta.Form.INSERTS, identity, 0);
    }

    /** A row that goes bears the TSO and LSN of its removal, not those it came with, so they would not cancel. */
    static void checkNoRowFacts(RelNode input, List<RexNode> expressions) {
        if (input instanceof Filter filter) {
            checkNoRowFacts(filter.getInput(), expressions);
        } else if (input instanceof TabletScan scan) {
            int fact = RelOptUtil.InputFinder.bits(expressions, null)
                    .nextSetBit(scan.table().schema().columns().size());
            if (fact >= 0) {
                throw Deltas.refusal(
                        "the hidden column " + scan.columns().get(fact).name());
            }
        }
    }

    private static RelNode weighted(TabletScan rows, int identity) {
        RexNode weight = rows.isChanges() ? Rows.over(rows).field(ScanColumn.SIGN.name()) : Rows.number(rows, 1);
        int width = ScanColumn.ofRows(rows.table()).size();
        return Rows.project(
                rows, List.of(Rows.fields(rows, 0, width), Rows.fields(rows, 0, identity), List.of(weight)));
    }

    /** The query may name partitions. */
    private static PendingRead within(PendingRead pending, List<Partition> partitions) {
        Set<Long> ids = partitions.stream().map(Partition::id).collect(Collectors.toSet());
        List<StreamRange> ranges = pending.ranges().stream()
                .filter(range -> ids.contains(range.partition().id()))
                .toList();
        return new PendingRead(pending.state(), pending.stream(), pending.table(), ranges);
    }

    static void checkChangelog(Table table) {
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
    }
}
