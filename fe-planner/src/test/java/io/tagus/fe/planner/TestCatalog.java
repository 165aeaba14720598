package io.tagus.fe.planner;

import io.tagus.be.api.FragmentRunner;
import io.tagus.be.api.repository.RepositoryLocation;
import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Database;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Schema;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.catalog.model.User;
import io.tagus.fe.catalog.rights.Access;
import io.tagus.fe.catalog.rights.Groups;
import io.tagus.fe.parser.SqlParser;
import io.tagus.fe.planner.context.SessionFacts;
import io.tagus.fe.planner.context.SessionFacts.Constant;
import io.tagus.fe.planner.context.SystemTable;
import io.tagus.fe.planner.context.SystemTables;
import io.tagus.fe.planner.fragment.Backends;
import io.tagus.fe.planner.scan.StreamScans;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;

/** A catalog of empty tables in the database {@code d}, to plan queries against. */
public final class TestCatalog {
    private static final Allocation ALLOCATION = Allocation.of(Node.DEFAULT_GROUP, 1);

    private final Draft draft = new Draft(CatalogState.EMPTY, 1, 0);
    private final Database database = new Database(draft.newId(), "d", null, Map.of());

    public TestCatalog() {
        draft.put(database);
    }

    public CatalogState state() {
        return draft.state();
    }

    public Draft draft() {
        return draft;
    }

    public Node node(String group) {
        long id = draft.newId();
        Node node = new Node(id, "127.0.0.1", (int) id, group, Set.of(Node.Role.DATA), false, false, null);
        draft.put(node);
        return node;
    }

    /** Its columns are n (1), m (2), day (3), city (4), big (5), price (6), at (7) and flag (8), by field id. */
    public Table table(String name, Table.Partitioning partitioning, Integer... hashFieldIds) {
        List<Column> columns = List.of(
                Column.of(1, "n", ColumnType.INT, true),
                Column.of(2, "m", ColumnType.INT, true),
                Column.of(3, "day", ColumnType.DATE, true),
                Column.of(4, "city", ColumnType.varchar(10), true),
                Column.of(5, "big", ColumnType.BIGINT, false),
                Column.of(6, "price", ColumnType.decimal(8, 2), true),
                Column.of(7, "at", ColumnType.datetime(3), true),
                Column.of(8, "flag", ColumnType.BOOLEAN, true));
        Table table = new Table(
                draft.newId(),
                database.id(),
                name,
                "",
                new Schema(Schema.KeyModel.DUPLICATE, columns, 1, columns.size(), 1),
                partitioning,
                new Table.Distribution(List.of(hashFieldIds), 1),
                ALLOCATION,
                null,
                Map.of(),
                0);
        draft.put(table);
        return table;
    }

    /** @param holders the backends of each bucket */
    public Partition partition(Table table, String name, Bounds bounds, int buckets, IntFunction<List<Node>> holders) {
        List<Long> tabletIds = new ArrayList<>();
        for (int bucket = 0; bucket < buckets; bucket++) {
            tabletIds.add(draft.newId());
        }
        Partition partition = new Partition(
                draft.newId(), table.id(), name, bounds, ALLOCATION, tabletIds, 1, Partition.NO_TSO, 0, false);
        draft.put(partition);
        for (int bucket = 0; bucket < buckets; bucket++) {
            List<Long> backendIds = holders.apply(bucket).stream().map(Node::id).toList();
            draft.put(Tablet.empty(tabletIds.get(bucket), partition.id(), backendIds, false));
        }
        return partition;
    }

    /** Plans for an administrator, with every backend alive and idle, on 2024-03-10. */
    public QueryPlan plan(String sql, FragmentRunner calculator) {
        User admin = new User(
                0, "admin", "%", null, List.of(), List.of(new Grant(Grant.Privilege.ADMIN, null, null)), List.of());
        SystemTable.Reader reader = new SystemTable.Reader(state(), 1, new Access(state(), admin), new Facts());
        Planner planner = new Planner(
                new SystemTables(),
                StreamScans.NONE,
                calculator,
                repository -> new RepositoryLocation.Local(repository.name(), "/", repository.location()));
        ResolvedQuery query = planner.resolve(new SqlParser().parseQuery(sql), reader, PlanOptions.READ);
        List<Backends.State> states = state().nodes().stream()
                .map(node -> new Backends.State(node, true, 0, 0, Set.of()))
                .toList();
        return planner.plan(
                query.rel(), query.columns(), PlanOptions.READ, new Backends(Groups.ALL, states), true, "q");
    }

    private static final class Facts implements SessionFacts {
        @Override
        public String database() {
            return "d";
        }

        @Override
        public String sessionUser() {
            return "admin";
        }

        @Override
        public String currentUser() {
            return "admin";
        }

        @Override
        public long lastInsertId() {
            return 0;
        }

        @Override
        public long connectionId() {
            return 1;
        }

        @Override
        public ZoneId timeZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Instant now() {
            return Instant.parse("2024-03-10T12:00:00Z");
        }

        @Override
        public Constant systemVariable(String name, boolean global) {

            throw ErrorCode.UNKNOWN_VARIABLE.error("Unknown system variable '%s'", name);
        }

        @Override
        public Constant userVariable(String name) {
            return new Constant(null, ColumnType.VARCHAR);
        }

        @Override
        public List<Constant> parameters() {
            return List.of();
        }

        @Override
        public void warn(String message) {
            throw new AssertionError("Unexpected warning: " + message);
        }
    }
}
