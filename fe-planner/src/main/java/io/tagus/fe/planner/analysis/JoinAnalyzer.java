package io.tagus.fe.planner.analysis;

import io.tagus.common.ErrorCode;
import io.tagus.fe.planner.function.Comparisons;
import io.tagus.fe.planner.function.Expressions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Joins two FROM items. */
final class JoinAnalyzer {
    private static final String USING_CLAUSE = "from clause";

    private final Analysis analysis;
    private final Environment environment;
    private final Relation left;
    private final Relation right;
    private final int leftWidth;

    /** The two sides, with no condition. */
    private final Relation product;

    JoinAnalyzer(Analysis analysis, Environment environment, Relation left, Relation right) {
        this.analysis = analysis;
        this.environment = environment;
        this.left = left;
        this.right = right;
        this.leftWidth = left.rel().getRowType().getFieldCount();
        List<Field> fields = new ArrayList<>(left.fields());
        right.fields().forEach(field -> fields.add(field.at(leftWidth + field.index())));
        this.product = new Relation(join(analysis.expressions().literal(true), JoinRelType.INNER), fields);
    }

    Relation analyze(SqlJoin join) {
        checkNames();
        JoinRelType type =
                switch (join.getJoinType()) {
                    case INNER, CROSS, COMMA -> JoinRelType.INNER;
                    case LEFT -> JoinRelType.LEFT;
                    case RIGHT -> JoinRelType.RIGHT;
                    case FULL -> JoinRelType.FULL;
                    case LEFT_SEMI_JOIN, LEFT_ANTI_JOIN, ASOF, LEFT_ASOF ->
                        throw ErrorCode.UNSUPPORTED.error("%s is not supported", join.getJoinType());
                };
        SqlNode condition = join.getCondition();
        if (join.isNatural()) {
            return using(sharedNames(), type);
        }
        if (condition instanceof SqlNodeList names) {
            return using(SqlIdentifier.simpleNames(names), type);
        }
        if (condition == null) {
            return new Relation(join(analysis.expressions().literal(true), type), product.fields());
        }
        Clause on = Clause.plain(new Scope(product, environment), "on clause");
        SqlNode term = new ExpressionAnalyzer(analysis, on).condition(condition);
        return new Relation(join(Terms.convert(term, product.rel().getRowType()), type), product.fields());
    }

    private void checkNames() {
        Set<List<String>> taken = new HashSet<>();
        left.fields().forEach(field -> taken.add(List.of(field.database(), field.table())));
        for (Field field : right.fields()) {
            if (!field.table().isEmpty() && taken.contains(List.of(field.database(), field.table()))) {
                throw FromAnalyzer.notUnique(field.table());
            }
        }
    }

    private List<String> sharedNames() {
        return left.fields().stream()
                .filter(field -> field.visibility() == Field.Visibility.PLAIN)
                .map(Field::name)
                .filter(name -> right.find(List.of(name)).stream()
                        .anyMatch(field -> field.visibility() == Field.Visibility.PLAIN))
                .toList();
    }

    /** Each pair of columns shows once, first, with the value of the side that is there. */
    private Relation using(List<String> names, JoinRelType type) {
        Expressions expressions = analysis.expressions();
        List<Field> lefts = names.stream().map(name -> field(left, name)).toList();
        List<Field> rights = names.stream()
                .map(name -> field(right, name))
                .map(field -> field.at(leftWidth + field.index()))
                .toList();
        List<RexNode> inputs = analysis.fieldsOf(product.rel());
        List<RexNode> equalities = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            equalities.add(new Comparisons(expressions)
                    .compare(
                            SqlStdOperatorTable.EQUALS,
                            inputs.get(lefts.get(i).index()),
                            inputs.get(rights.get(i).index())));
        }
        RelNode join = join(RexUtil.composeConjunction(expressions.builder(), equalities), type);

        List<RexNode> outputs = analysis.fieldsOf(join);
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            Field shown = type == JoinRelType.RIGHT ? rights.get(i) : lefts.get(i);
            if (type == JoinRelType.FULL) {
                List<RexNode> pair = List.of(
                        outputs.get(shown.index()), outputs.get(rights.get(i).index()));
                shown = Field.output(shown.name(), outputs.size(), null);
                outputs.add(analysis.functions().scalar("COALESCE", 2).call(expressions, analysis.session(), pair));
            }
            fields.add(shown.in("", ""));
        }
        for (Field field : product.fields()) {
            fields.add(lefts.contains(field) || rights.contains(field) ? field.merged() : field);
        }
        return new Relation(analysis.project(join, outputs), fields);
    }

    private Field field(Relation side, String name) {
        Field field = new Scope(side, environment).local(List.of(name), USING_CLAUSE);
        if (field == null) {
            throw Scope.unknown(List.of(name), USING_CLAUSE);
        }
        return field;
    }

    private RelNode join(RexNode condition, JoinRelType type) {
        return LogicalJoin.create(left.rel(), right.rel(), List.of(), condition, Set.of(), type);
    }
}
