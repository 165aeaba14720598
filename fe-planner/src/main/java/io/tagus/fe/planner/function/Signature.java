package io.tagus.fe.planner.function;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.planner.types.CommonTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;

/** How many arguments a function takes, and of what types. Those beyond the list have the type of the last. */
public final class Signature {
    private final int least;
    private final int most;
    private final List<Parameter> parameters;

    private Signature(int least, int most, List<Parameter> parameters) {
        this.least = least;
        this.most = most;
        this.parameters = parameters;
    }

    static Signature takes(Parameter... parameters) {
        return new Signature(parameters.length, parameters.length, List.of(parameters));
    }

    static Signature repeating(int least, Parameter... parameters) {
        return new Signature(least, Integer.MAX_VALUE, List.of(parameters));
    }

    /** Makes all but the first so many arguments optional. */
    Signature needing(int count) {
        return new Signature(count, most, parameters);
    }

    public boolean accepts(int count) {
        return count >= least && count <= most;
    }

    Parameter parameter(int position) {
        return parameters.get(Math.min(position, parameters.size() - 1));
    }

    /** Whether the type of an argument is the common type of several. */
    public boolean dependsOnOthers(int position) {
        return parameter(position) == Parameter.COMMON;
    }

    /** Converts an argument that depends on no other. */
    public RexNode convert(Expressions expressions, RexNode argument, int position) {
        return parameter(position).convert(expressions, argument);
    }

    public List<RexNode> convert(Expressions expressions, List<RexNode> arguments) {
        ColumnType common = CommonTypes.of(IntStream.range(0, arguments.size())
                .filter(i -> parameter(i) == Parameter.COMMON)
                .mapToObj(i -> arguments.get(i).getType())
                .toList());
        List<RexNode> converted = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            converted.add(
                    parameter(i) == Parameter.COMMON && common != null
                            ? expressions.widen(arguments.get(i), common)
                            : parameter(i).convert(expressions, arguments.get(i)));
        }
        return converted;
    }

    @Override
    public String toString() {
        if (most == Integer.MAX_VALUE) {
            return "at least " + least;
        }
        return least == most ? Integer.toString(least) : least + " to " + most;
    }
}
