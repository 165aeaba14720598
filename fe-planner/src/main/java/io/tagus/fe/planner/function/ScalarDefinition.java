package io.tagus.fe.planner.function;

import io.tagus.fe.planner.context.SessionFacts;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;

/** A row of the table of scalar functions. A name may have several rows, for different numbers of arguments. */
public final class ScalarDefinition {
    private final String name;
    private final Signature signature;
    private final boolean deterministic;
    private final Function<Call, RexNode> body;

    ScalarDefinition(String name, Signature signature, boolean deterministic, Function<Call, RexNode> body) {
        this.name = name;
        this.signature = signature;
        this.deterministic = deterministic;
        this.body = body;
    }

    String name() {
        return name;
    }

    Signature signature() {
        return signature;
    }

    /** Whether the same arguments give the same result in every statement. */
    public boolean isDeterministic() {
        return deterministic;
    }

    public RexNode call(Expressions expressions, SessionFacts session, List<RexNode> arguments) {
        return body.apply(new Call(name, signature.convert(expressions, arguments), expressions, session));
    }
}
