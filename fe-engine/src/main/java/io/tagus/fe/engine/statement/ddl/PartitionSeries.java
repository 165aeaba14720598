package io.tagus.fe.engine.statement.ddl;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.TypeKind;
import io.tagus.common.type.ValueText;
import io.tagus.common.type.Values;
import io.tagus.fe.catalog.change.PartitionDefinition;
import io.tagus.fe.catalog.change.PartitionValues;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.parser.statement.PartitionClause;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/** Expands {@code FROM (a) TO (b) INTERVAL n [unit]} into ranges. The last one ends at b, even if it is shorter. */
record PartitionSeries(PartitionClause.Series series, Column column) {
    /** A year, a month or an hour on its own. */
    private static final Pattern SHORT_TIME = Pattern.compile("\\d{4}(-\\d{2}(-\\d{2} \\d{2})?)?");

    private static final String FULL_TIME = "0000-01-01 00:00:00";

    private enum Unit {
        YEAR(ChronoUnit.YEARS, "uuuu"),
        MONTH(ChronoUnit.MONTHS, "uuuuMM"),
        WEEK(ChronoUnit.WEEKS, "uuuuMMdd"),
        DAY(ChronoUnit.DAYS, "uuuuMMdd"),
        HOUR(ChronoUnit.HOURS, "uuuuMMddHH");

        private final ChronoUnit length;
        private final DateTimeFormatter name;

        Unit(ChronoUnit length, String pattern) {
            this.length = length;
            this.name = DateTimeFormatter.ofPattern(pattern, Locale.ROOT);
        }
    }

    List<PartitionDefinition> expand(long limit) {
        if (series.step() < 1) {
            throw invalid("the interval must be greater than 0");
        }
        TypeKind kind = column.type().kind();
        if (kind.isTemporal()) {
            return times(Unit.valueOf(Objects.requireNonNullElse(series.unit(), "DAY")), limit);
        }
        if (!kind.isInteger() || series.unit() != null) {
            throw invalid("it needs a DATE or DATETIME column, or an integer column and no unit");
        }
        return numbers(limit);
    }

    private List<PartitionDefinition> numbers(long limit) {
        BigInteger from = BigInteger.valueOf((Long) read(series.from()));
        BigInteger to = BigInteger.valueOf((Long) read(series.to()));
        checkOrder(from.compareTo(to));
        List<PartitionDefinition> ranges = new ArrayList<>();
        for (BigInteger lower = from; lower.compareTo(to) < 0; ) {
            BigInteger upper = lower.add(BigInteger.valueOf(series.step())).min(to);
            add(ranges, ("p_" + lower + "_" + upper).replace('-', 'n'), lower, upper, limit);
            lower = upper;
        }
        return ranges;
    }

    private List<PartitionDefinition> times(Unit unit, long limit) {
        if (unit == Unit.HOUR && column.type().kind() == TypeKind.DATE) {
            throw invalid("HOUR needs a DATETIME column");
        }
        LocalDateTime from = time(series.from());
        LocalDateTime to = time(series.to());
        checkOrder(from.compareTo(to));
        // Steps count from the start, so that a series from the 31st keeps to the ends of months.
        long step = Math.min(series.step(), unit.length.between(from, to) + 2);
        List<PartitionDefinition> ranges = new ArrayList<>();
        for (LocalDateTime lower = from; lower.isBefore(to); ) {
            LocalDateTime next = from.plus(step * (ranges.size() + 1), unit.length);
            LocalDateTime upper = next.isBefore(to) ? next : to;
            add(ranges, "p_" + unit.name.format(lower), lower, upper, limit);
            lower = upper;
        }
        return ranges;
    }

    private LocalDateTime time(String text) {
        String full = SHORT_TIME.matcher(text).matches() ? text + FULL_TIME.substring(text.length()) : text;
        return (LocalDateTime)
                Values.convert(read(full), ColumnType.datetime(column.type().scale()));
    }

    private Object read(String text) {
        return PartitionValues.read("FROM ... TO", text, column);
    }

    private void checkOrder(int order) {
        if (order >= 0) {
            throw invalid("FROM must be smaller than TO");
        }
    }

    private void add(List<PartitionDefinition> ranges, String name, Object lower, Object upper, long limit) {
        if (ranges.size() >= limit) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "FROM (\"%s\") TO (\"%s\") makes more partitions than max_tablets_per_table allows. "
                            + "Use a longer interval.",
                    series.from(), series.to());
        }
        ranges.add(PartitionDefinition.of(
                name, new Bounds.Range(List.of(ValueText.of(lower)), List.of(ValueText.of(upper)))));
    }

    private TagusException invalid(String reason) {
        return ErrorCode.INVALID.error(
                "Invalid FROM (\"%s\") TO (\"%s\") on column '%s': %s",
                series.from(), series.to(), column.name(), reason);
    }
}
