package io.tagus.fe.engine.statement.show;

import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.property.DynamicSchedule;
import io.tagus.fe.cluster.table.DynamicPartitions;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.system.Columns;
import io.tagus.fe.engine.system.Visible;
import io.tagus.fe.parser.statement.Show;
import io.tagus.fe.planner.context.SystemTables;
import java.util.Objects;
import java.util.Optional;

/** SHOW DYNAMIC PARTITION TABLES. */
public record DynamicPartitionListing(SystemTables systemTables, DynamicPartitions dynamic) implements Listing {
    @Override
    public Report list(Show show, Execution execution) {
        Report report = Report.of(Columns.of("""
                TableName Enable TimeUnit Start:int End:int Prefix Buckets:int ReplicationNum:int ReplicaAllocation
                LastSchedulerTime:time State LastCreatePartitionMsg ReservedHistoryPeriods"""));
        new Visible(execution.state(), execution.access(), systemTables)
                .tables(execution.database(show.database())).stream()
                        .flatMap(described -> described.table().stream())
                        .forEach(table -> DynamicSchedule.of(table)
                                .ifPresent(schedule -> add(report, table, schedule, execution)));
        return report;
    }

    private void add(Report report, Table table, DynamicSchedule schedule, Execution execution) {
        Allocation allocation = Objects.requireNonNullElse(schedule.allocation(), table.defaultAllocation());
        Optional<DynamicPartitions.Outcome> outcome = dynamic.lastOutcome(table);
        Optional<String> failure = outcome.map(DynamicPartitions.Outcome::failure);
        report.add(
                table.name(),
                schedule.enabled(),
                schedule.unit().name(),
                schedule.start().orElse(Integer.MIN_VALUE),
                schedule.end(),
                schedule.prefix(),
                Objects.requireNonNullElse(
                        schedule.buckets(), table.distribution().buckets()),
                allocation.total(),
                allocation.toString(),
                outcome.map(last -> Columns.time(last.atMillis(), execution.timeZone()))
                        .orElse(null),
                failure.isPresent() ? "ERROR" : "NORMAL",
                failure.orElse(null),
                table.properties().get(DynamicSchedule.PREFIX + "reserved_history_periods"));
    }
}
