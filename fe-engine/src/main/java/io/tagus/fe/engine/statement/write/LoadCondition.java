package io.tagus.fe.engine.statement.write;

import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.write.Defaults;
import io.tagus.fe.engine.write.Readings;
import io.tagus.fe.parser.SqlParser;
import io.tagus.fe.parser.node.Nodes;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/** Rewrites a load's {@code where} or {@code delete}, which speaks of the table's typed columns, as a condition on the file's text. */
final class LoadCondition {
    private static final SqlParser PARSER = new SqlParser();

    private LoadCondition() {}

    /** A row with a value that the condition needs and cannot read is selected, so that it is rejected with its cause. */
    static SqlNode overFields(SqlNode where, LoadMapping mapping, Table table, Execution execution) {
        SqlNode condition = typed(where, mapping, table, execution);
        for (Column column : withInputs(named(where, table).values(), table)) {
            SqlNode value = valueOf(column, mapping, table, execution);
            SqlNode unreadable = LoadExpressions.fill(
                    "c IS NULL AND CAST(v AS STRING) <> ''", Map.of("c", cast(value, column), "v", value));
            condition = LoadExpressions.fill("a OR b", Map.of("a", condition, "b", unreadable));
        }
        return condition;
    }

    /** The condition with each column read from the file as its type, or as NULL if it cannot be. */
    static SqlNode typed(SqlNode condition, LoadMapping mapping, Table table, Execution execution) {
        Map<String, SqlNode> typed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        typed.putAll(mapping.steps());
        named(condition, table)
                .forEach((name, column) -> typed.put(name, cast(valueOf(column, mapping, table, execution), column)));
        refuseSubquery(condition);
        return LoadExpressions.replace(condition, typed);
    }

    /** The expression with the named fields read as the given types. */
    static SqlNode withCasts(SqlNode expression, Map<String, ColumnType> types) {
        return Objects.requireNonNull(expression.accept(new SqlShuttle() {
            @Override
            public SqlNode visit(SqlIdentifier identifier) {
                ColumnType type = identifier.isSimple() ? types.get(identifier.getSimple()) : null;
                return type == null
                        ? identifier
                        : LoadExpressions.fill("CAST(v AS " + type + ")", Map.of("v", identifier));
            }

            @Override
            public @Nullable SqlNode visit(SqlCall call) {
                return call.isA(SqlKind.QUERY) ? call : super.visit(call);
            }
        }));
    }

    private static Map<String, Column> named(SqlNode condition, Table table) {
        Map<String, Column> columns = new TreeMap<>();
        for (String name : LoadMapping.identifiers(List.of(condition))) {
            Targets.findColumn(table, name).ifPresent(column -> columns.put(name, column));
        }
        return columns;
    }

    private static Set<Column> withInputs(Collection<Column> columns, Table table) {
        Set<Column> all = new LinkedHashSet<>(columns);
        columns.forEach(column -> all.addAll(withInputs(table.schema().inputsOf(column), table)));
        return all;
    }

    private static SqlNode valueOf(Column column, LoadMapping mapping, Table table, Execution execution) {
        Column.Generation generation = column.generation();
        if (generation != null) {
            return typed(PARSER.parseExpression(generation.sql()), mapping, table, execution);
        }
        SqlNode value = mapping.values().get(column);
        return value == null ? Nodes.literal(Defaults.of(column, execution)) : value;
    }

    private static SqlNode cast(SqlNode value, Column column) {
        return LoadExpressions.fill(Readings.of("v", column.type()), Map.of("v", value));
    }

    private static void refuseSubquery(SqlNode condition) {
        condition.accept(new SqlShuttle() {
            @Override
            public @Nullable SqlNode visit(SqlCall call) {
                if (call.isA(SqlKind.QUERY)) {
                    throw ErrorCode.UNSUPPORTED.error("A subquery in a load's condition is not supported");
                }
                return super.visit(call);
            }
        });
    }
}
