package io.tagus.fe.engine.write;

import io.tagus.be.api.write.Routing;
import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Settings;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.ValueText;
import io.tagus.common.type.Values;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.change.PartitionDefinition;
import io.tagus.fe.catalog.change.TimeRanges;
import io.tagus.fe.catalog.data.CommitWrite;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.cluster.table.TableCreator;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.SystemVariables;
import io.tagus.fe.engine.write.files.WriteSettings;
import io.tagus.fe.planner.view.DateUnit;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the partitions that a write's rows need, in a commit of their own: they stay if the write then fails. */
public record AutoPartitions(Sequencer sequencer, TableCreator creator, Settings settings) {
    private static final int LONGEST_NAME = 50;
    private static final DateTimeFormatter RANGE_NAME = DateTimeFormatter.ofPattern("'p'uuuuMMddHHmmss", Locale.ROOT);

    /** Null if the write may make no partitions. */
    Routing.@Nullable Growth growth(Execution execution, WriteTarget target) {
        Table.Partitioning partitioning = target.table().partitioning();
        boolean grows =
                switch (target.mode()) {
                    case INSERT, PARTIAL -> true;
                    case OVERWRITE, OVERWRITE_WRITTEN ->
                        execution.session().variables().flag(SystemVariables.AUTO_CREATE_WHEN_OVERWRITE);
                    case UPDATE, PARTIAL_STRICT, REWRITE, DIFFERENCE -> false;
                };
        return grows && partitioning.automatic() && target.partitionIds().isEmpty()
                ? new Routing.Growth(partitioning.unit(), settings.get(WriteSettings.MAX_AUTO_PARTITIONS) + 1)
                : null;
    }

    /** Adds a partition for each of the values, unless another write just has. Returns a catalog that has them. */
    CatalogState add(Execution execution, Table written, List<List<@Nullable String>> values) {
        sequencer.commit(draft -> {
            Table table = CommitWrite.unchanged(draft.state(), written);
            List<Partition> present = draft.state().partitions(table);
            Set<Bounds> taken = present.stream()
                    .flatMap(partition -> parts(partition.bounds()))
                    .collect(Collectors.toSet());
            Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
            draft.state().storedPartitions(table).forEach(partition -> names.add(partition.name()));
            List<PartitionDefinition> missing = new ArrayList<>();
            for (List<@Nullable String> tuple : values) {
                Bounds bounds = bounds(table, tuple);
                if (taken.add(bounds)) {
                    missing.add(PartitionDefinition.of(unused(name(table, tuple), names), bounds));
                }
            }
            long most = settings.get(WriteSettings.MAX_AUTO_PARTITIONS);
            if (present.size() + missing.size() > most) {
                throw ErrorCode.LIMIT_EXCEEDED.error(
                        "The rows would give table '%s' more than %s partitions. Nothing was written. Partition it more coarsely, or raise %s.",
                        table.name(), most, WriteSettings.MAX_AUTO_PARTITIONS.name());
            }
            if (!missing.isEmpty()) {
                creator.addPartitions(draft, table, missing, execution.access());
            }
        });
        return sequencer.current();
    }

    private static Stream<Bounds> parts(Bounds bounds) {
        return bounds instanceof Bounds.Listed listed
                ? listed.tuples().stream().map(tuple -> new Bounds.Listed(List.of(tuple)))
                : Stream.of(bounds);
    }

    private static Bounds bounds(Table table, List<@Nullable String> tuple) {
        List<Column> columns = table.schema().columnsOf(table.partitioning().fieldIds());
        String unit = table.partitioning().unit();
        if (unit != null) {
            LocalDateTime start = start(tuple);
            return TimeRanges.between(start, DateUnit.of(unit).plus(start, 1), columns.get(0));
        }
        List<@Nullable Object> typed = Bounds.typedTuple(tuple, columns);
        List<@Nullable String> texts = new ArrayList<>();
        for (int i = 0; i < typed.size(); i++) {
            Object value = typed.get(i);
            texts.add(value == null ? null : ValueText.of(value, columns.get(i).type()));
        }
        return new Bounds.Listed(List.of(texts));
    }

    private static LocalDateTime start(List<@Nullable String> tuple) {
        return (LocalDateTime) Values.convert(Objects.requireNonNull(tuple.get(0)), ColumnType.DATETIME);
    }

    private static String name(Table table, List<@Nullable String> tuple) {
        if (table.partitioning().unit() != null) {
            return RANGE_NAME.format(start(tuple));
        }
        StringBuilder name = new StringBuilder("p");
        for (String value : tuple) {
            if (value == null) {
                name.append('X');
            } else {
                value.chars()
                        .forEach(c -> name.append(
                                c < 128 && Character.isLetterOrDigit(c)
                                        ? Character.toString(c)
                                        : Integer.toHexString(c)));
                name.append(value.length());
            }
        }
        return name.toString();
    }

    /** Names ignore letter case and have a limit, so different values can ask for the same one. */
    private static String unused(String wanted, Set<String> names) {
        for (int count = 1; ; count++) {
            String suffix = count == 1 ? "" : "_" + count;
            String name = wanted.substring(0, Math.min(wanted.length(), LONGEST_NAME - suffix.length())) + suffix;
            if (names.add(name)) {
                return name;
            }
        }
    }
}
