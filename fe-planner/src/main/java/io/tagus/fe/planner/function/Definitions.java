package io.tagus.fe.planner.function;

import io.tagus.common.type.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;

/** Collects rows for the table of scalar functions. Synonyms are given together, separated by spaces. */
final class Definitions {
    private final List<ScalarDefinition> rows = new ArrayList<>();

    /** A function that is one piece of DuckDB SQL; see {@link DuckDbOperator#template}. */
    void add(String names, Signature signature, ColumnType returns, String template) {
        add(names, signature, call -> call.as(template, returns));
    }

    /** The same, for a function that returns text. */
    void addText(String names, Signature signature, String template) {
        add(names, signature, call -> call.as(template, call.textType()));
    }

    /** A function whose type or SQL depends on its arguments. */
    void add(String names, Signature signature, Function<Call, RexNode> body) {
        FunctionTable.split(names).forEach(name -> rows.add(new ScalarDefinition(name, signature, true, body)));
    }

    /** A function that depends on the clock, the session or chance. */
    void addVolatile(String names, Signature signature, Function<Call, RexNode> body) {
        FunctionTable.split(names).forEach(name -> rows.add(new ScalarDefinition(name, signature, false, body)));
    }

    List<ScalarDefinition> rows() {
        return rows;
    }
}
