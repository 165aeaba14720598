package io.tagus.fe.parser;

import io.tagus.common.ErrorCode;
import io.tagus.fe.parser.grammar.TagusSqlParser.BetweenBoundContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.BoundContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ConstantContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.DistributionContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.InBoundContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.LessThanBoundContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.PartitionItemContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.PartitioningContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.TruncationContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.TupleContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.TupleValueContext;
import io.tagus.fe.parser.statement.DistributionClause;
import io.tagus.fe.parser.statement.PartitionClause;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads how a table is split into partitions and buckets. */
final class Layouts {
    private static final List<String> SERIES_UNITS = List.of("YEAR", "MONTH", "WEEK", "DAY", "HOUR");

    private Layouts() {}

    static @Nullable DistributionClause distribution(@Nullable DistributionContext clause) {
        if (clause == null) {
            return null;
        }
        Integer buckets = clause.INTEGER() == null ? null : Literals.smallCount(clause.INTEGER());
        return new DistributionClause(Syntax.names(clause.identifiers()), buckets);
    }

    static PartitionClause partitioning(PartitioningContext clause) {
        TruncationContext truncation = clause.truncation();
        if (truncation != null && !Syntax.upperName(truncation.function).equals("DATE_TRUNC")) {
            throw Unsupported.error("Partitioning by the function " + Syntax.upperName(truncation.function));
        }
        return new PartitionClause(
                clause.RANGE() != null ? PartitionClause.Kind.RANGE : PartitionClause.Kind.LIST,
                truncation == null ? Syntax.names(clause.identifiers()) : List.of(Syntax.name(truncation.column)),
                clause.partitionItem().stream().map(Layouts::item).toList(),
                clause.AUTO() != null || truncation != null,
                truncation == null ? null : Literals.string(truncation.STRING()));
    }

    static PartitionClause.Bound bound(@Nullable BoundContext bound) {
        if (bound == null) {
            return new PartitionClause.Unlisted();
        }
        if (bound instanceof LessThanBoundContext less) {
            return new PartitionClause.LessThan(less.tuple() == null ? null : upper(less.tuple()));
        }
        if (bound instanceof BetweenBoundContext between) {
            return new PartitionClause.Between(rangeValues(between.tuple(0)), upper(between.tuple(1)));
        }
        InBoundContext in = (InBoundContext) bound;
        List<List<@Nullable String>> tuples = new ArrayList<>();
        in.constant().forEach(value -> tuples.add(listValues(List.of(value))));
        in.tuple().forEach(tuple -> tuples.add(listValues(constants(tuple))));
        return new PartitionClause.In(tuples);
    }

    private static PartitionClause.Item item(PartitionItemContext item) {
        if (item.PARTITION() != null) {
            return new PartitionClause.Named(
                    Syntax.name(item.identifier()), bound(item.bound()), Syntax.propertyList(item.propertyList()));
        }
        String unit = item.unit == null ? null : Syntax.upperName(item.unit);
        if (unit != null && !SERIES_UNITS.contains(unit)) {
            throw SyntaxErrors.at(item.getStop(), "expected one of " + String.join(", ", SERIES_UNITS));
        }
        return new PartitionClause.Series(
                rangeValue(item.constant(0)), rangeValue(item.constant(1)), Literals.count(item.INTEGER()), unit);
    }

    /** Null for MAXVALUE, after which further values make no difference. */
    private static @Nullable List<String> upper(TupleContext tuple) {
        return tuple.tupleValue(0).MAXVALUE() != null ? null : rangeValues(tuple);
    }

    private static List<String> rangeValues(TupleContext tuple) {
        return constants(tuple).stream().map(Layouts::rangeValue).toList();
    }

    private static String rangeValue(ConstantContext value) {
        String text = Literals.text(value);
        if (text == null) {
            throw ErrorCode.INVALID.error(
                    "NULL cannot bound a range. It belongs to the range that has no lower bound.");
        }
        return text;
    }

    private static List<@Nullable String> listValues(List<ConstantContext> values) {
        List<@Nullable String> texts = new ArrayList<>();
        values.forEach(value -> texts.add(Literals.text(value)));
        return texts;
    }

    private static List<ConstantContext> constants(TupleContext tuple) {
        if (tuple.tupleValue().stream().anyMatch(value -> value.MAXVALUE() != null)) {
            throw Unsupported.error("MAXVALUE anywhere but first in an upper bound");
        }
        return tuple.tupleValue().stream().map(TupleValueContext::constant).toList();
    }
}
