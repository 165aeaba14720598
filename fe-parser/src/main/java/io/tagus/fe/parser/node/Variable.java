package io.tagus.fe.parser.node;

import java.util.Locale;
import org.apache.calcite.sql.parser.SqlParserPos;

/** {@code @name} or {@code @@[scope.]name}. */
public final class Variable extends Leaf {
    private final Scope scope;
    private final String name;

    /** Where a variable lives. A system variable with no scope is the session's. */
    public enum Scope {
        USER,
        SESSION,
        GLOBAL
    }

    public Variable(Scope scope, String name, SqlParserPos position) {
        super(position);
        this.scope = scope;
        this.name = name.toLowerCase(Locale.ROOT);
    }

    public Scope scope() {
        return scope;
    }

    /** In lower case. */
    public String name() {
        return name;
    }

    @Override
    String text() {
        return switch (scope) {
            case USER -> "@" + name;
            case SESSION -> "@@" + name;
            case GLOBAL -> "@@global." + name;
        };
    }
}
