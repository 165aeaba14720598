package io.tagus.fe.parser;

import io.tagus.fe.parser.grammar.TagusSqlBaseVisitor;
import io.tagus.fe.parser.grammar.TagusSqlLexer;
import io.tagus.fe.parser.grammar.TagusSqlParser.CharacteristicContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.KillContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ScopeContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.SetItemContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.SetTransactionContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.SetVariablesContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.SyncContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.UseContext;
import io.tagus.fe.parser.node.Nodes;
import io.tagus.fe.parser.node.Variable;
import io.tagus.fe.parser.statement.SessionStatement;
import io.tagus.fe.parser.statement.SessionStatement.VariableAssignment;
import io.tagus.fe.parser.statement.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.tree.ParseTree;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds USE, KILL and SET. */
final class SessionBuilder extends TagusSqlBaseVisitor<Statement> {
    private final ExpressionBuilder expressions;

    SessionBuilder(ExpressionBuilder expressions) {
        this.expressions = expressions;
    }

    /** A commit is visible before it is acknowledged, so there is nothing to wait for. */
    @Override
    public Statement visitSync(SyncContext sync) {
        return new SessionStatement.Empty();
    }

    @Override
    public Statement visitUse(UseContext use) {
        return new SessionStatement.Use(Syntax.database(use.databaseName()));
    }

    @Override
    public Statement visitKill(KillContext kill) {
        if (expressions.build(kill.count()) instanceof SqlLiteral id) {
            return new SessionStatement.Kill(id.getValueAs(Long.class), kill.QUERY() != null);
        }
        throw Unsupported.error("KILL with a parameter");
    }

    @Override
    public Statement visitSetTransaction(SetTransactionContext set) {
        Variable.Scope scope = scope(set.scope(), Variable.Scope.SESSION);
        List<VariableAssignment> assignments = new ArrayList<>();
        for (CharacteristicContext item : set.characteristic()) {
            if (item.isolationLevel() == null) {
                assignments.add(assign(scope, "transaction_read_only", Nodes.literal(item.ONLY() != null ? 1L : 0L)));
            } else {
                String level = item.isolationLevel().children.stream()
                        .map(ParseTree::getText)
                        .collect(Collectors.joining("-"));
                assignments.add(assign(scope, "transaction_isolation", Nodes.literal(level.toUpperCase(Locale.ROOT))));
            }
        }
        return set.scope() == null
                ? new SessionStatement.SetNextTransaction(assignments)
                : new SessionStatement.SetVariables(assignments);
    }

    @Override
    public Statement visitSetVariables(SetVariablesContext set) {
        List<VariableAssignment> assignments = new ArrayList<>();
        // GLOBAL or SESSION holds for the items after it too.
        Variable.Scope scope = Variable.Scope.SESSION;
        for (SetItemContext item : set.setItem()) {
            scope = scope(item.scope(), scope);
            if (item.variable() != null) {
                Variable variable = expressions.variable(item.variable());
                assignments.add(new VariableAssignment(variable, value(item, variable.scope())));
            } else if (item.identifier() != null) {
                // A malformed SET PASSWORD ends up here, where an error about its value would quote the password.
                if (item.getStart().getType() == TagusSqlLexer.PASSWORD) {
                    throw SyntaxErrors.at(item.getStart(), "expected SET PASSWORD = PASSWORD('...'), on its own");
                }
                assignments.add(assign(scope, Syntax.name(item.identifier()), value(item, scope)));
            } else {
                assignments.addAll(characterSets(item));
            }
        }
        return new SessionStatement.SetVariables(assignments);
    }

    private @Nullable SqlNode value(SetItemContext item, Variable.Scope scope) {
        if (item.word != null) {
            return Nodes.literal(item.word.getText().toUpperCase(Locale.ROOT));
        }
        SqlNode value = expressions.build(item.valueOrDefault());
        if (scope != Variable.Scope.USER && value instanceof SqlIdentifier word && word.isSimple()) {
            return Nodes.literal(word.getSimple());
        }
        return Nodes.isDefault(value) ? null : value;
    }

    private static List<VariableAssignment> characterSets(SetItemContext item) {
        List<String> names = item.NAMES() != null
                ? List.of("character_set_client", "character_set_connection", "character_set_results")
                : List.of("character_set_client", "character_set_results");
        List<VariableAssignment> assignments = new ArrayList<>();
        for (String name : names) {
            assignments.add(assign(
                    Variable.Scope.SESSION,
                    name,
                    item.charset == null ? null : Nodes.literal(Syntax.name(item.charset))));
        }
        if (item.collationName != null) {
            assignments.add(assign(
                    Variable.Scope.SESSION, "collation_connection", Nodes.literal(Syntax.name(item.collationName))));
        }
        return assignments;
    }

    private static VariableAssignment assign(Variable.Scope scope, String name, @Nullable SqlNode value) {
        return new VariableAssignment(new Variable(scope, name, SqlParserPos.ZERO), value);
    }

    private static Variable.Scope scope(@Nullable ScopeContext scope, Variable.Scope otherwise) {
        if (scope == null) {
            return otherwise;
        }
        return scope.GLOBAL() != null ? Variable.Scope.GLOBAL : Variable.Scope.SESSION;
    }
}
