package io.tagus.fe.planner.stream;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.change.Mounts;
import io.tagus.fe.catalog.change.Partitions;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.planner.analysis.TableResolver;
import io.tagus.fe.planner.scan.ChangeSpan;
import io.tagus.fe.planner.scan.Demand;
import io.tagus.fe.planner.scan.Slice;
import io.tagus.fe.planner.scan.TabletScan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * {@code changelog("table" = ...)}: one record for each write of a row, for as long as it is on disk.
 *
 * @param database null for the default one
 * @param partitions empty for all
 * @param tabletIds empty for all
 */
public record ChangelogFunction(
        @Nullable String database, String table, List<String> partitions, List<String> tabletIds) {
    public static final String NAME = "changelog";

    public static ChangelogFunction of(Map<String, String> arguments) {
        Map<String, String> rest = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        rest.putAll(arguments);
        String table = rest.remove("table");
        String database = rest.remove("db");
        List<String> partitions = list(rest.remove("partition"));
        List<String> tablets = list(rest.remove("tablet"));
        if (table == null || !rest.isEmpty()) {
            throw ErrorCode.WRONG_ARGUMENTS.error(
                    "changelog() needs \"table\", and may have \"db\", \"partition\" and \"tablet\". It was given %s.",
                    arguments.keySet());
        }
        return new ChangelogFunction(database, table, partitions, tablets);
    }

    /** The reader's right to select from the table has been checked. */
    public TableResolver.Source open(CatalogState state, Table found) {
        Mounts.refuse(state, found, "changelog()");
        if (found.changelog() == null) {
            throw ErrorCode.INVALID.error(
                    "changelog is not enabled for table=%s. Create it with \"changelog.enable\" = \"true\".",
                    found.name());
        }
        // Below reclaimedThrough, one half of an update may be left.
        List<ChangeSpan> spans = Partitions.named(state, found, partitions).stream()
                .map(partition -> new ChangeSpan(partition, partition.reclaimedThrough(), partition.tso()))
                .toList();
        return new TableResolver.Source(
                "",
                NAME,
                ChangeRecords.columns(found, true),
                cluster -> new HistoryScan(
                        new ChangeRecords(cluster, found)
                                .paired(chosenTablets(TabletScan.changes(cluster, state, found, spans))),
                        () -> {}));
    }

    private TabletScan chosenTablets(TabletScan scan) {
        if (tabletIds.isEmpty()) {
            return scan;
        }
        Set<String> unknown = new TreeSet<>(tabletIds);
        List<Slice> slices = new ArrayList<>();
        for (Slice slice : scan.slices()) {
            slices.add(slice.withTablets(slice.tablets().stream()
                    .filter(tablet -> unknown.remove(Long.toString(tablet.id())))
                    .toList()));
        }
        if (!unknown.isEmpty()) {
            throw ErrorCode.WRONG_ARGUMENTS.error(
                    "Tablets %s are not in the partitions read of table '%s'. SHOW TABLETS lists them.",
                    unknown, table);
        }
        slices.removeIf(slice -> slice.tablets().isEmpty());
        return scan.narrowed(slices, Demand.everything(scan));
    }

    private static List<String> list(@Nullable String text) {
        return text == null
                ? List.of()
                : Arrays.stream(text.split(",", -1)).map(String::strip).toList();
    }
}
