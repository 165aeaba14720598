package io.tagus.fe.parser;

import io.tagus.common.type.ValueText;
import io.tagus.fe.parser.grammar.TagusSqlBaseVisitor;
import io.tagus.fe.parser.grammar.TagusSqlParser.DescribeContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.LimitContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.OfDatabaseContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.OfDatabaseDefinitionContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.OfDefinitionContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.OfGrantsContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.OfProcContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.OfPropertyContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.OfScopeContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.OfServerContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.OfSnapshotsContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.OfTableContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.OfTabletContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.OfTabletsContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ShowContext;
import io.tagus.fe.parser.node.Nodes;
import io.tagus.fe.parser.node.ObjectName;
import io.tagus.fe.parser.statement.Account;
import io.tagus.fe.parser.statement.Show;
import io.tagus.fe.parser.statement.Show.Kind;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Builds one SHOW statement. */
final class ShowBuilder extends TagusSqlBaseVisitor<Show> {
    private final ShowContext show;
    private final ExpressionBuilder expressions;

    ShowBuilder(ShowContext show, ExpressionBuilder expressions) {
        this.show = show;
        this.expressions = expressions;
    }

    static Show describe(DescribeContext describe) {
        ObjectName table = Syntax.object(describe.objectName());
        String like = describe.name() == null ? null : Syntax.name(describe.name());
        Show.Filter filter = new Show.Filter(like, null, List.of(), null, null);
        return new Show(Kind.DESCRIBE, false, table.database(), table.name(), null, List.of(), filter);
    }

    Show build() {
        return show.subject().accept(this);
    }

    @Override
    public Show visitOfServer(OfServerContext subject) {
        return of(kind(subject.words), null, null);
    }

    @Override
    public Show visitOfDatabase(OfDatabaseContext subject) {
        return of(
                kind(subject.words),
                subject.databaseName() == null ? null : Syntax.database(subject.databaseName()),
                null);
    }

    @Override
    public Show visitOfTable(OfTableContext subject) {
        ObjectName table = Syntax.object(subject.objectName());
        String database = subject.databaseName() == null ? table.database() : Syntax.database(subject.databaseName());
        return of(kind(subject.words), database, table.name());
    }

    @Override
    public Show visitOfTablets(OfTabletsContext subject) {
        ObjectName table = Syntax.object(subject.objectName());
        List<String> partitions = Syntax.partitions(subject.partitionNames());
        return new Show(kind(subject.words), isFull(), table.database(), table.name(), null, partitions, filter());
    }

    @Override
    public Show visitOfDefinition(OfDefinitionContext subject) {
        ObjectName object = Syntax.object(subject.objectName());
        return of(kind(subject), object.database(), object.name());
    }

    @Override
    public Show visitOfDatabaseDefinition(OfDatabaseDefinitionContext subject) {
        return of(Kind.CREATE_DATABASE, Syntax.database(subject.databaseName()), null);
    }

    @Override
    public Show visitOfScope(OfScopeContext subject) {
        boolean global = subject.scope() != null && subject.scope().GLOBAL() != null;
        if (subject.VARIABLES() != null) {
            return of(global ? Kind.GLOBAL_VARIABLES : Kind.VARIABLES, null, null);
        }
        return of(global ? Kind.GLOBAL_STATUS : Kind.STATUS, null, null);
    }

    @Override
    public Show visitOfTablet(OfTabletContext subject) {
        return of(Kind.TABLET, null, Long.toString(Literals.count(subject.INTEGER())));
    }

    @Override
    public Show visitOfSnapshots(OfSnapshotsContext subject) {
        return of(Kind.SNAPSHOT, null, Syntax.name(subject.identifier()));
    }

    @Override
    public Show visitOfProc(OfProcContext subject) {
        return of(Kind.PROC, null, Literals.string(subject.STRING()));
    }

    @Override
    public Show visitOfGrants(OfGrantsContext subject) {
        Account account = AdministrationBuilder.accountOrSelf(subject.accountOrSelf());
        return new Show(Kind.GRANTS, isFull(), null, null, account, List.of(), filter());
    }

    @Override
    public Show visitOfProperty(OfPropertyContext subject) {
        return of(Kind.PROPERTY, null, subject.name() == null ? null : Syntax.name(subject.name()));
    }

    private Show of(Kind kind, @Nullable String database, @Nullable String name) {
        return new Show(kind, isFull(), database, name, null, List.of(), filter());
    }

    private boolean isFull() {
        return show.FULL() != null || show.ALL() != null;
    }

    private Show.Filter filter() {
        LimitContext limit = show.limit();
        return new Show.Filter(
                show.pattern == null ? null : pattern(),
                expressions.where(show.where()),
                expressions.queries().sortKeys(show.orderBy()),
                limit == null || limit.offset == null ? null : expressions.build(limit.offset),
                limit == null ? null : expressions.build(limit.rows));
    }

    /** A parameter with no value yet matches nothing, which is enough to tell the statement's columns. */
    private String pattern() {
        SqlNode pattern = expressions.build(show.pattern);
        if (pattern instanceof SqlLiteral || pattern instanceof SqlDynamicParam) {
            Object value = pattern instanceof SqlLiteral literal ? Nodes.value(literal) : null;
            return value == null ? "" : ValueText.of(value);
        }
        throw SyntaxErrors.at(show.pattern.getStart(), "expected a string after LIKE");
    }

    /** A kind is named after the keywords of its subject, unless they are a synonym. */
    private static Kind kind(ParserRuleContext subject) {
        String words = subject.children.stream()
                .filter(TerminalNode.class::isInstance)
                .map(word -> word.getText().toUpperCase(Locale.ROOT))
                .collect(Collectors.joining("_"));
        return switch (words) {
            case "BUILTIN_FUNCTIONS" -> Kind.FUNCTIONS;
            case "CHARACTER_SET" -> Kind.CHARSET;
            case "FIELDS" -> Kind.COLUMNS;
            case "FUNCTION_STATUS", "PROCEDURE_STATUS" -> Kind.ROUTINE_STATUS;
            case "INDEXES", "KEYS" -> Kind.INDEX;
            case "SCHEMAS" -> Kind.DATABASES;
            case "STORAGE_ENGINES" -> Kind.ENGINES;
            default -> Kind.valueOf(words);
        };
    }
}
