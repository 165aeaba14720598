package io.tagus.fe.planner.analysis;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.parser.node.Nodes;
import io.tagus.fe.planner.function.DuckDbAggregate;
import io.tagus.fe.planner.types.Algebra;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.ViewExpanders;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.jspecify.annotations.Nullable;

/** Has Calcite validate and convert one SELECT of {@link Terms} over one input. */
final class BlockConverter {
    private static final Pattern NOT_GROUPED = Pattern.compile(Terms.COLUMN_PREFIX + "(\\d+)' is not being grouped");

    private static final SqlValidator.Config VALIDATION = SqlValidator.Config.DEFAULT
            .withDefaultNullCollation(NullCollation.LOW)
            .withTypeCoercionEnabled(false)
            .withCallRewrite(false)
            .withIdentifierExpansion(true);

    private static final SqlToRelConverter.Config CONVERSION = SqlToRelConverter.config()
            .withRemoveSortInSubQuery(false)
            .withRelBuilderFactory(Algebra.BUILDERS)
            .withRelBuilderConfigTransform(defaults -> Algebra.SETTINGS);

    private final RelOptCluster cluster;
    private final Relation input;

    BlockConverter(RelOptCluster cluster, Relation input) {
        this.cluster = cluster;
        this.input = input;
    }

    /** A tree with one field for each item. */
    RelNode convert(
            List<SqlNode> items, @Nullable SqlNode where, @Nullable SqlNodeList groups, @Nullable SqlNode having) {
        List<SqlNode> named = IntStream.range(0, items.size())
                .<SqlNode>mapToObj(i -> Nodes.as(items.get(i), "X" + i))
                .toList();
        SqlSelect select = Nodes.select(named, Nodes.column(Terms.TABLE), where);
        select.setGroupBy(groups);
        select.setHaving(having);

        CalciteCatalogReader catalog = catalog();
        SqlValidator validator = SqlValidatorUtil.newValidator(
                SqlStdOperatorTable.instance(), catalog, cluster.getTypeFactory(), VALIDATION);
        try {
            return new Converter(validator, catalog).convertSelect((SqlSelect) validator.validate(select), true);
        } catch (CalciteContextException invalid) {
            throw explain(invalid);
        }
    }

    /** The type of a term, which may mix aggregates with any columns. */
    RelDataType typeOf(SqlNode term) {
        SqlNodeList everyColumn = new SqlNodeList(SqlParserPos.ZERO);
        input.rel().getRowType().getFieldList().forEach(field -> everyColumn.add(Terms.column(field.getIndex())));
        return convert(List.of(term), null, everyColumn, null)
                .getRowType()
                .getFieldList()
                .get(0)
                .getType();
    }

    private CalciteCatalogReader catalog() {
        CalciteSchema schema = CalciteSchema.createRootSchema(false, false);
        schema.add(Terms.TABLE, new AbstractTable() {
            @Override
            public RelDataType getRowType(RelDataTypeFactory factory) {
                RelDataTypeFactory.Builder row = factory.builder();
                for (RelDataTypeField field : input.rel().getRowType().getFieldList()) {
                    row.add(Terms.COLUMN_PREFIX + field.getIndex(), field.getType());
                }
                return row.build();
            }
        });
        return new CalciteCatalogReader(schema, List.of(), cluster.getTypeFactory(), CalciteConnectionConfig.DEFAULT);
    }

    private TagusException explain(CalciteContextException invalid) {
        String message = String.valueOf(
                Objects.requireNonNullElse(invalid.getCause(), invalid).getMessage());
        Matcher column = NOT_GROUPED.matcher(message);
        if (!column.find()) {
            return ErrorCode.INVALID.causedBy(invalid, "%s", message);
        }
        int index = Integer.parseInt(column.group(1));
        Field field = input.fields().stream()
                .filter(candidate -> candidate.index() == index)
                .findFirst()
                .orElseThrow();
        return ErrorCode.NOT_GROUPED.error(
                "'%s' isn't in GROUP BY. Group by it, or put it in an aggregate function such as ANY_VALUE", field);
    }

    private static @Nullable SqlRexConvertlet convertlet(SqlCall call) {
        if (call.getOperator() instanceof Computed) {
            return (context, same) -> ((Computed) same.getOperator()).build(operands(context, same));
        }
        if (call.getOperator() instanceof DuckDbAggregate) {
            return (context, same) -> context.getRexBuilder()
                    .makeCall(
                            context.getValidator().getValidatedNodeType(same),
                            same.getOperator(),
                            operands(context, same));
        }
        return StandardConvertletTable.INSTANCE.get(call);
    }

    private static List<RexNode> operands(SqlRexContext context, SqlCall call) {
        return call.getOperandList().stream().map(context::convertExpression).toList();
    }

    /** Reads the block's table from the tree that is there already. */
    private final class Converter extends SqlToRelConverter {
        Converter(SqlValidator validator, CalciteCatalogReader catalog) {
            super(
                    ViewExpanders.simpleContext(BlockConverter.this.cluster),
                    validator,
                    catalog,
                    BlockConverter.this.cluster,
                    BlockConverter::convertlet,
                    CONVERSION);
        }

        @Override
        protected void convertFrom(Blackboard blackboard, @Nullable SqlNode from) {
            blackboard.setRoot(input.rel(), true);
        }
    }
}
