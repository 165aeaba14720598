package io.tagus.fe.engine.statement.write;

import io.tagus.fe.parser.node.Nodes;
import io.tagus.fe.parser.node.ObjectName;
import io.tagus.fe.parser.node.TableReference;
import java.util.List;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * The rows that an UPDATE or DELETE affects, as the FROM and WHERE of a query.
 *
 * @param others the tables of FROM or USING
 */
record RowSource(
        ObjectName table,
        @Nullable String alias,
        List<String> partitions,
        @Nullable SqlNode others,
        @Nullable SqlNode where) {

    /** A column of the table that is written. */
    SqlNode column(String name) {
        return Nodes.column(alias == null ? table.name() : alias, name);
    }

    SqlSelect select(List<SqlNode> items) {
        SqlNode reference = TableReference.of(table, partitions);
        SqlNode target = alias == null ? reference : Nodes.as(reference, alias);
        return Nodes.select(items, others == null ? target : crossJoin(others, target), where);
    }

    private static SqlNode crossJoin(SqlNode left, SqlNode right) {
        SqlParserPos none = SqlParserPos.ZERO;
        return new SqlJoin(
                none,
                left,
                SqlLiteral.createBoolean(false, none),
                JoinType.CROSS.symbol(none),
                right,
                JoinConditionType.NONE.symbol(none),
                null);
    }
}
