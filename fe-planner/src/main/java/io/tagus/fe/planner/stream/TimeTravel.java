package io.tagus.fe.planner.stream;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.change.Mounts;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.parser.node.TableReference;
import io.tagus.fe.planner.analysis.TableResolver;
import io.tagus.fe.planner.context.SystemTable;
import io.tagus.fe.planner.scan.ChangeSpan;
import java.util.List;

/** {@code FOR VERSION AS OF} and {@code FOR TIME AS OF}: the rows that a table's partitions had after a TSO's commit. */
public final class TimeTravel {
    private TimeTravel() {}

    public static TableResolver.Source open(
            SystemTable.Reader reader, Table table, List<Partition> partitions, TableReference.AsOf asOf) {
        Mounts.refuse(reader.state(), table, "Time travel");
        Table.Changelog changelog = table.changelog();
        if (changelog == null) {
            throw ErrorCode.INVALID.error(
                    "Time travel requires changelog, which table '%s' does not keep. Create it with \"changelog.enable\" = \"true\".",
                    table.name());
        }
        if (table.schema().isUnique() && !changelog.beforeImages()) {
            throw ErrorCode.INVALID.error(
                    "Time travel on the unique-key table '%s' requires changelog.need_historical_value=true",
                    table.name());
        }
        long tso = asOf instanceof TableReference.Time time
                ? Moments.through(
                        "FOR TIME AS OF", time.text(), reader.session().timeZone())
                : ((TableReference.Version) asOf).tso();
        CatalogState state = reader.state();
        List<ChangeSpan> since = partitions.stream()
                .map(partition -> new ChangeSpan(partition, tso, partition.tso()))
                .toList();
        Retention retention = new Retention(state, table, reader.now());
        return new TableResolver.Source(
                state.databaseOf(table).name(),
                table.name(),
                ChangeRecords.tableColumns(table),
                cluster -> new HistoryScan(
                        new ChangeRows(cluster, table)
                                .before(state, since, scan -> scan.withNotes(List.of("as of TSO " + tso))),
                        () -> partitions.forEach(partition -> check(retention, partition, tso))));
    }

    /** Only the rows that were replaced or deleted since come from the changelog. */
    private static void check(Retention retention, Partition partition, long tso) {
        if (retention.table().schema().isUnique() && tso < Math.min(partition.tso(), retention.cutoff(partition))) {
            throw retention.expiry(partition, "the query is as of TSO " + tso, "Name a later moment.");
        }
    }
}
