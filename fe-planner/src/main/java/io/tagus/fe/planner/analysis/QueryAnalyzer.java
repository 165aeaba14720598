package io.tagus.fe.planner.analysis;

import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.fe.parser.node.Nodes;
import io.tagus.fe.planner.types.CommonTypes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Analyzes a query of any kind. The result has one field for each of the query's columns, in order. */
final class QueryAnalyzer {
    private final Analysis analysis;

    QueryAnalyzer(Analysis analysis) {
        this.analysis = analysis;
    }

    Relation analyze(SqlNode query, Environment environment) {
        if (query instanceof SqlSelect select) {
            SqlNode from = select.getFrom();
            Relation input = from == null
                    ? new Relation(LogicalValues.createOneRow(analysis.cluster()), List.of())
                    : new FromAnalyzer(analysis, environment).analyze(from);
            return new SelectAnalyzer(analysis, select, new Scope(input, environment)).analyze();
        }
        if (query instanceof SqlWith with) {
            return analyze(with.body, withCommonTables(with, environment));
        }
        if (query instanceof SqlOrderBy ordered) {
            SqlSelect all = Nodes.select(List.of(SqlIdentifier.star(SqlParserPos.ZERO)), null, null);
            all.setOrderBy(ordered.orderList);
            all.setOffset(ordered.offset);
            all.setFetch(ordered.fetch);
            Scope scope = new Scope(analyze(ordered.query, environment), environment);
            return new SelectAnalyzer(analysis, all, scope).analyze();
        }
        if (query.isA(SqlKind.SET_QUERY)) {
            return setOperation((SqlCall) query, environment);
        }
        throw ErrorCode.UNSUPPORTED.error("%s as a query is not supported", query.getKind());
    }

    private static Environment withCommonTables(SqlWith with, Environment outer) {
        Environment environment = outer;
        Set<String> names = new HashSet<>();
        for (SqlNode node : with.withList) {
            SqlWithItem item = (SqlWithItem) node;
            String name = item.name.getSimple();
            if (!names.add(name)) {
                throw FromAnalyzer.notUnique(name);
            }
            List<String> columns = item.columnList == null ? List.of() : SqlIdentifier.simpleNames(item.columnList);
            environment = environment.with(name, new Environment.CommonTable(item.query, columns, environment));
        }
        return environment;
    }

    /** A chain of one operator becomes one node, however long it is. */
    private Relation setOperation(SqlCall call, Environment environment) {
        SqlSetOperator operator = (SqlSetOperator) call.getOperator();
        List<SqlNode> queries = new ArrayList<>();
        SqlNode left = call;
        while (left instanceof SqlCall chain && chain.getOperator().equals(operator)) {
            queries.add(chain.operand(1));
            left = chain.operand(0);
        }
        queries.add(left);
        Collections.reverse(queries);
        List<Relation> branches =
                queries.stream().map(query -> analyze(query, environment)).toList();

        List<Field> first = branches.get(0).fields();
        if (branches.stream().anyMatch(branch -> branch.fields().size() != first.size())) {
            throw ErrorCode.INVALID.error("The queries of %s have different numbers of columns", operator.getName());
        }
        List<RelNode> inputs =
                withCommonTypes(branches.stream().map(Relation::rel).toList());
        RelNode rel = RelFactories.DEFAULT_SET_OP_FACTORY.createSetOp(operator.getKind(), inputs, operator.isAll());
        return new Relation(
                rel,
                first.stream()
                        .map(field -> Field.output(field.name(), field.index(), null))
                        .toList());
    }

    private List<RelNode> withCommonTypes(List<RelNode> inputs) {
        List<List<RexNode>> rows = inputs.stream().map(analysis::fieldsOf).toList();
        for (int i = 0; i < rows.get(0).size(); i++) {
            int column = i;
            ColumnType type = CommonTypes.of(
                    rows.stream().map(row -> row.get(column).getType()).toList());
            if (type != null) {
                rows.forEach(row -> row.set(column, analysis.expressions().widen(row.get(column), type)));
            }
        }
        return IntStream.range(0, inputs.size())
                .mapToObj(i -> analysis.project(inputs.get(i), rows.get(i)))
                .toList();
    }
}
