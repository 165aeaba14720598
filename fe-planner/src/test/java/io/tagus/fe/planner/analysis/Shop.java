package io.tagus.fe.planner.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.be.api.query.DuckDbSql;
import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.TypeKind;
import io.tagus.common.type.ValueText;
import io.tagus.fe.parser.SqlParser;
import io.tagus.fe.parser.node.TableReference;
import io.tagus.fe.planner.context.SessionFacts;
import io.tagus.fe.planner.emit.InputRel;
import io.tagus.fe.planner.emit.SqlEmitter;
import io.tagus.fe.planner.types.Types;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.util.Source;
import org.jspecify.annotations.Nullable;

/** A few small tables and views in a real DuckDB, on which emitted SQL runs. */
final class Shop implements TableResolver, AutoCloseable {
    private final Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
    private final Analyzer analyzer = new Analyzer();
    private final Map<String, Resolved> relations = new HashMap<>();

    Shop() throws SQLException {
        table(
                "customers",
                List.of(
                        new Column("id", ColumnType.INT, false, false),
                        column("name", ColumnType.varchar(20)),
                        column("city", ColumnType.character(10)),
                        new Column("__row__", ColumnType.BIGINT, false, true)),
                "(1, 'Ana', 'Porto', 101), (2, 'Bruno', 'Lisboa', 102), (3, 'Carla', 'Porto', 103), (4, 'Duarte', NULL, 104)");
        table(
                "orders",
                List.of(
                        new Column("id", ColumnType.BIGINT, false, false),
                        column("customer", ColumnType.INT),
                        column("total", ColumnType.decimal(10, 2)),
                        column("day", ColumnType.DATE),
                        column("paid", ColumnType.BOOLEAN)),
                """
                (10, 1, 25.50, '2024-01-31', true), (11, 1, 10.00, '2024-02-29', false),
                (12, 2, 99.99, '2024-02-29', true), (13, 3, NULL, '2024-03-10', NULL), (14, NULL, 5.00, NULL, true)""");
        table(
                "cities",
                List.of(column("city", ColumnType.varchar(20)), column("region", ColumnType.varchar(20))),
                "('Porto', 'Norte'), ('Faro', 'Algarve')");
        view("paid_orders", "SELECT id, customer, total FROM orders WHERE paid", "number", "customer", "total");
        view("best_order", "SELECT number FROM paid_orders ORDER BY total DESC LIMIT 1", "number");
        view("hen", "SELECT x FROM egg", "x");
        view("egg", "SELECT x FROM hen", "x");
    }

    @Override
    public Resolved resolve(TableReference reference, @Nullable String defaultDatabase, boolean throughView) {
        Resolved resolved = relations.get(reference.name().name());
        if (resolved == null) {
            throw ErrorCode.NO_SUCH_TABLE.error("Table '%s' doesn't exist", reference.name());
        }
        return resolved;
    }

    AnalyzedQuery analyze(String sql, SessionFacts.Constant... parameters) {
        return analyzer.analyze(new SqlParser().parseQuery(sql), new FixedSession(List.of(parameters)), this);
    }

    /** The rows as clients see them, with a bar between values. Checks that DuckDB's types are the declared ones. */
    List<String> rows(RelNode rel) throws SQLException {
        List<ColumnType> types = Types.columns(rel.getRowType());
        try (Statement statement = duckDb.createStatement();
                ResultSet result = statement.executeQuery(new SqlEmitter().emit(rel))) {
            assertThat(result.getMetaData().getColumnCount()).isEqualTo(types.size());
            for (int i = 0; i < types.size(); i++) {
                assertThat(result.getMetaData().getColumnTypeName(i + 1)).isEqualTo(DuckDbSql.type(types.get(i)));
            }
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (ColumnType type : types) {
                    Object value = type.kind() == TypeKind.DATETIME
                            ? result.getObject(row.size() + 1, LocalDateTime.class)
                            : result.getObject(row.size() + 1);
                    row.add(value == null ? "NULL" : ValueText.of(value, type));
                }
                rows.add(String.join("|", row));
            }
            return rows;
        }
    }

    @Override
    public void close() throws SQLException {
        duckDb.close();
    }

    private static Column column(String name, ColumnType type) {
        return new Column(name, type, true, false);
    }

    private void table(String name, List<Column> columns, String rows) throws SQLException {
        String definitions = IntStream.range(0, columns.size())
                .mapToObj(i -> "c" + i + " " + DuckDbSql.type(columns.get(i).type()))
                .collect(Collectors.joining(", "));
        try (Statement statement = duckDb.createStatement()) {
            statement.execute("CREATE TABLE " + name + " (" + definitions + ")");
            statement.execute("INSERT INTO " + name + " VALUES " + rows);
        }
        relations.put(name, new Source("shop", name, columns, cluster -> {
            RelDataTypeFactory.Builder row = cluster.getTypeFactory().builder();
            columns.forEach(column ->
                    row.add(column.name(), Types.toRel(cluster.getTypeFactory(), column.type(), column.nullable())));
            return new InputRel(cluster, name, row.build());
        }));
    }

    private void view(String name, String sql, String... columns) {
        relations.put(name, new ViewText("shop", name, List.of(columns), List.of(), sql, "shop"));
    }
}
