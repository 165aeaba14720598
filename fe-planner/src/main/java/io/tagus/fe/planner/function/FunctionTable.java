package io.tagus.fe.planner.function;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Every function of the dialect, by its upper-case name. Nothing else of DuckDB's can be called. */
public final class FunctionTable {
    private final Map<String, List<ScalarDefinition>> scalars;
    private final Map<String, AggregateDefinition> aggregates;

    public FunctionTable() {
        Definitions table = new Definitions();
        ConditionalFunctions.define(table);
        NumberFunctions.define(table);
        TextFunctions.define(table);
        DateFunctions.define(table);
        DateArithmetic.define(table);
        ClockFunctions.define(table);
        DateFormats.define(table);
        TimeZoneFunctions.define(table);
        SessionFunctions.define(table);
        scalars = table.rows().stream().collect(Collectors.groupingBy(ScalarDefinition::name));
        aggregates = AggregateFunctions.all().stream()
                .collect(Collectors.toMap(AggregateDefinition::name, Function.identity()));
    }

    public Set<String> names() {
        Set<String> names = new TreeSet<>(scalars.keySet());
        names.addAll(aggregates.keySet());
        return names;
    }

    public ScalarDefinition scalar(String name, int argumentCount) {
        List<ScalarDefinition> rows = scalars.get(name);
        if (rows == null) {
            throw ErrorCode.UNKNOWN_FUNCTION.error("FUNCTION %s does not exist", name.toLowerCase(Locale.ROOT));
        }
        return rows.stream()
                .filter(row -> row.signature().accepts(argumentCount))
                .findFirst()
                .orElseThrow(() -> wrongCount(
                        name, rows.stream().map(ScalarDefinition::signature).toList(), argumentCount));
    }

    /** Null if the name is not that of an aggregate or window function. */
    public @Nullable AggregateDefinition aggregate(String name, int argumentCount) {
        AggregateDefinition row = aggregates.get(name);
        if (row != null && !row.signature().accepts(argumentCount)) {
            throw wrongCount(name, List.of(row.signature()), argumentCount);
        }
        return row;
    }

    /** @param position counted from 0 */
    public static TagusException notConstant(String function, int position) {
        return ErrorCode.UNSUPPORTED.error(
                "%s with an argument %s that is not a literal is not supported", function, position + 1);
    }

    static List<String> split(String names) {
        return List.of(names.split(" ", -1));
    }

    private static TagusException wrongCount(String name, List<Signature> signatures, int count) {
        String expected = signatures.stream().map(Signature::toString).collect(Collectors.joining(" or "));
        return ErrorCode.WRONG_ARGUMENTS.error("Incorrect arguments to %s: it takes %s, not %s", name, expected, count);
    }
}
