package io.tagus.fe.engine.view;

import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.MaterializedView;
import io.tagus.fe.catalog.model.RefreshTask;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.planner.context.OutputColumn;
import io.tagus.fe.planner.context.SystemTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** {@code mv_infos("database" = "d")}: the state of each view in a database that the user may see. */
public final class MvInfosFunction implements SystemTable.Function {
    private static final List<OutputColumn> COLUMNS = List.of(
            OutputColumn.of("Id", ColumnType.BIGINT),
            text("Name"),
            text("JobName"),
            text("State"),
            text("SchemaChangeDetail"),
            text("RefreshState"),
            text("RefreshInfo"),
            text("QuerySql"),
            text("MvProperties"),
            text("MvPartitionInfo"),
            OutputColumn.of("SyncWithBaseTables", ColumnType.BOOLEAN),
            text("IvmBaseTableStreams"));

    @Override
    public SystemTable call(Map<String, String> arguments) {
        String database = arguments.get("database");
        if (database == null || arguments.size() > 1) {
            throw ErrorCode.WRONG_ARGUMENTS.error(
                    "mv_infos() takes one argument: write mv_infos(\"database\" = \"name\")");
        }
        return new SystemTable(
                COLUMNS,
                reader ->
                        StoredView.visible(reader.state(), reader.state().database(database), reader.access()).stream()
                                .map(view -> row(reader.state(), view))
                                .toList());
    }

    private static List<@Nullable Object> row(CatalogState state, StoredView stored) {
        Optional<String> invalidation = Baselines.invalidation(state, stored.view());
        String built = invalidation.isPresent() ? "SCHEMA_CHANGE" : "NORMAL";
        return List.of(
                stored.storage().id(),
                stored.storage().name(),
                stored.jobName(),
                stored.view().baseline() == null ? "INIT" : built,
                invalidation.orElse(""),
                refreshState(state, stored),
                stored.refreshClauses(),
                stored.view().definition().sql(),
                stored.properties(state).toString(),
                partitionInfo(stored.view().definition().partitionBy()),
                Baselines.isCurrent(state, stored.view()),
                streams(state, stored));
    }

    private static String partitionInfo(MaterializedView.@Nullable PartitionBy by) {
        if (by == null) {
            return "MTMVPartitionInfo{partitionType=SELF_MANAGE}";
        }
        return by.unit() == null
                ? "MTMVPartitionInfo{partitionType=FOLLOW_BASE_TABLE, partitionCol='%s'}".formatted(by.column())
                : "MTMVPartitionInfo{partitionType=EXPR, partitionCol='%s', expr=date_trunc(%s, '%s')}"
                        .formatted(by.column(), by.column(), by.unit());
    }

    private static String refreshState(CatalogState state, StoredView stored) {
        return state.ownedBy(stored.storage().id(), RefreshTask.class).stream()
                .filter(task -> task.outcome() != null && task.status() != RefreshTask.Status.CANCELED)
                .reduce((earlier, later) -> later)
                .map(task -> task.status() == RefreshTask.Status.SUCCESS ? "SUCCESS" : "FAIL")
                .orElse("INIT");
    }

    private static String streams(CatalogState state, StoredView stored) {
        Map<String, String> byInput = new TreeMap<>();
        for (Stream stream : state.ownedBy(stored.storage().id(), Stream.class)) {
            state.find(Table.class, stream.tableId())
                    .ifPresent(input -> byInput.put(
                            "internal.%s.%s".formatted(state.databaseOf(input).name(), input.name()), stream.name()));
        }
        return byInput.toString();
    }

    private static OutputColumn text(String name) {
        return OutputColumn.of(name, ColumnType.STRING);
    }
}
