package io.tagus.fe.engine.statement.show;

import io.tagus.be.api.query.Input;
import io.tagus.be.api.query.RowCursor;
import io.tagus.common.type.ColumnType;
import io.tagus.fe.engine.query.Queries;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.statement.Handler;
import io.tagus.fe.parser.node.Nodes;
import io.tagus.fe.parser.node.ObjectName;
import io.tagus.fe.parser.node.TableReference;
import io.tagus.fe.parser.statement.Show;
import io.tagus.fe.planner.PlanOptions;
import io.tagus.fe.planner.context.OutputColumn;
import io.tagus.fe.planner.scan.BoundTable;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Runs any SHOW: its kind's listing makes the rows, and a query over them applies WHERE, ORDER BY and LIMIT. */
public record ShowHandler(Listings listings, Queries queries) implements Handler<Show> {
    private static final String ROWS = "__TAGUS_SHOW__";
    private static final String POSITION = "__TAGUS_POSITION__";

    @Override
    public Result execute(Show show, Execution execution) {
        Report report = listings.list(show, execution);
        Show.Filter filter = show.filter();
        List<List<@Nullable Object>> rows = report.rowsLike(filter.like());
        if (filter.where() == null && filter.orderBy().isEmpty() && filter.limit() == null) {
            return new Result.Rows(report.columns(), RowCursor.of(rows));
        }
        PlanOptions options = PlanOptions.READ.bind(ROWS, numbered(report.columns(), rows));
        return new Result.Rows(
                report.columns(),
                queries.run(execution, query(report.columns(), filter), options).cursor());
    }

    @Override
    public List<OutputColumn> describe(Show show, Execution execution) {
        return listings.list(show, execution).columns();
    }

    /** The position is the last sort key, so that rows otherwise stay in the listing's order. */
    private static SqlSelect query(List<OutputColumn> columns, Show.Filter filter) {
        List<SqlNode> items = columns.stream()
                .<SqlNode>map(column -> Nodes.column(column.name()))
                .toList();
        SqlSelect select = Nodes.select(items, TableReference.of(new ObjectName(null, ROWS)), filter.where());
        SqlNodeList order = new SqlNodeList(filter.orderBy(), SqlParserPos.ZERO);
        order.add(Nodes.column(POSITION));
        select.setOrderBy(order);
        select.setOffset(filter.offset());
        select.setFetch(filter.limit());
        return select;
    }

    private static BoundTable numbered(List<OutputColumn> columns, List<List<@Nullable Object>> rows) {
        List<OutputColumn> allColumns = new ArrayList<>(columns);
        allColumns.add(OutputColumn.of(POSITION, ColumnType.BIGINT));
        List<List<@Nullable Object>> numbered = new ArrayList<>();
        for (List<@Nullable Object> row : rows) {
            List<@Nullable Object> values = new ArrayList<>(row);
            values.add((long) numbered.size());
            numbered.add(values);
        }
        Input input = new Input.Rows(allColumns.stream().map(OutputColumn::type).toList(), numbered);
        return new BoundTable(allColumns, input, null);
    }
}
