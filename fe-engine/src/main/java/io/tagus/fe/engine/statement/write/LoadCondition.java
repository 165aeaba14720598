package io.tagus.fe.engine.statement.write;

import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.write.Defaults;
import io.tagus.fe.parser.SqlParser;
import io.tagus.fe.parser.node.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/** Rewrites a load's {@code where}, which speaks of the table's typed columns, as a condition on the file's text. */
final class LoadCondition {
    private static final SqlParser PARSER = new SqlParser();

    private LoadCondition() {}

    /** A row with a value that the condition needs and cannot read is selected, so that it is rejected with its cause. */
    static SqlNode overFields(SqlNode where, LoadMapping mapping, Table table, Execution execution) {
        Map<String, SqlNode> typed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        List<SqlNode> unreadable = new ArrayList<>();
        for (String name : LoadMapping.identifiers(List.of(where))) {
            Targets.findColumn(table, name).ifPresent(column -> {
                SqlNode value = mapping.values().get(column);
                if (value == null) {
                    value = Nodes.literal(Defaults.of(column, execution));
                }
                SqlNode cast = fill(reading(column.type()), Map.of("v", value));
                typed.put(name, cast);
                unreadable.add(fill("c IS NULL AND CAST(v AS STRING) <> ''", Map.of("c", cast, "v", value)));
            });
        }
        SqlNode condition = replace(where, typed);
        for (SqlNode bad : unreadable) {
            condition = fill("a OR b", Map.of("a", condition, "b", bad));
        }
        return condition;
    }

    /** Must read all that a column takes, which is more than CAST does: white space around it, and exponents in integers. */
    private static String reading(ColumnType type) {
        if (type.kind().isText()) {
            return "CAST(v AS STRING)";
        }
        String space = "[[:space:][:cntrl:]\\\\pZ]+";
        String stripped = "regexp_replace(CAST(v AS STRING), '^%1$s|%1$s$', '')".formatted(space);
        String lenient = type.kind().isInteger() ? "truncate(CAST(" + stripped + " AS DOUBLE), 0)" : stripped;
        return "coalesce(CAST(v AS %1$s), CAST(%2$s AS %1$s))".formatted(type, lenient);
    }

    private static SqlNode fill(String template, Map<String, SqlNode> values) {
        return replace(PARSER.parseExpression(template), values);
    }

    private static SqlNode replace(SqlNode expression, Map<String, SqlNode> values) {
        return Objects.requireNonNull(expression.accept(new SqlShuttle() {
            @Override
            public SqlNode visit(SqlIdentifier identifier) {
                return identifier.isSimple() ? values.getOrDefault(identifier.getSimple(), identifier) : identifier;
            }

            @Override
            public @Nullable SqlNode visit(SqlCall call) {
                if (call.isA(SqlKind.QUERY)) {
                    throw ErrorCode.UNSUPPORTED.error("A subquery in the header where is not supported");
                }
                return super.visit(call);
            }
        }));
    }
}
