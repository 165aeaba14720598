package io.tagus.fe.parser;

import io.tagus.common.ErrorCode;
import io.tagus.fe.parser.grammar.TagusSqlBaseVisitor;
import io.tagus.fe.parser.grammar.TagusSqlParser.AlterMaterializedViewContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.AlterRefreshContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.AlterStreamContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.AlterViewContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.CancelViewTaskContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.CreateMaterializedViewContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.CreateStreamContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.CreateViewContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.DropMaterializedViewContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.DropStreamContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.DropViewContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.DryRunRefreshContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ExplainRefreshContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.PauseViewJobContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.QueryContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.RefreshMaterializedViewContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.RefreshMethodContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.RefreshTriggerContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ViewColumnsContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ViewPartitioningContext;
import io.tagus.fe.parser.statement.Statement;
import io.tagus.fe.parser.statement.ViewStatement;
import java.util.List;
import org.antlr.v4.runtime.CharStreams;
import org.jspecify.annotations.Nullable;

/** Builds the statements of views, streams and materialized views. */
final class ViewBuilder extends TagusSqlBaseVisitor<Statement> {
    private final QueryBuilder queries;

    ViewBuilder(QueryBuilder queries) {
        this.queries = queries;
    }

    @Override
    public Statement visitCreateView(CreateViewContext create) {
        return new ViewStatement.CreateView(
                Syntax.object(create.objectName()),
                create.REPLACE() != null,
                create.ifNotExists() != null,
                columns(create.viewColumns()),
                Syntax.comment(create.comment()),
                queries.build(create.query()),
                storedText(create.query()));
    }

    @Override
    public Statement visitAlterView(AlterViewContext alter) {
        return new ViewStatement.AlterView(
                Syntax.object(alter.objectName()),
                columns(alter.viewColumns()),
                queries.build(alter.query()),
                storedText(alter.query()));
    }

    @Override
    public Statement visitDropView(DropViewContext drop) {
        return new ViewStatement.DropView(Syntax.object(drop.objectName()), drop.ifExists() != null);
    }

    @Override
    public Statement visitCreateStream(CreateStreamContext create) {
        return new ViewStatement.CreateStream(
                Syntax.object(create.objectName(0)),
                create.ifNotExists() != null,
                Syntax.object(create.objectName(1)),
                Syntax.comment(create.comment()),
                Syntax.properties(create.properties()));
    }

    @Override
    public Statement visitAlterStream(AlterStreamContext alter) {
        return new ViewStatement.AlterStream(Syntax.object(alter.objectName()), Syntax.comment(alter.comment()));
    }

    @Override
    public Statement visitDropStream(DropStreamContext drop) {
        return new ViewStatement.DropStream(
                Syntax.object(drop.objectName()), drop.ifExists() != null, drop.FORCE() != null);
    }

    @Override
    public Statement visitCreateMaterializedView(CreateMaterializedViewContext create) {
        return new ViewStatement.CreateMaterializedView(
                Syntax.object(create.objectName()),
                create.ifNotExists() != null,
                columns(create.viewColumns()),
                create.DEFERRED() != null,
                method(create.refreshMethod()),
                create.refreshTrigger() == null ? new ViewStatement.OnManual() : trigger(create.refreshTrigger()),
                Syntax.names(create.keys),
                Syntax.comment(create.comment()),
                create.viewPartitioning() == null ? null : partitioning(create.viewPartitioning()),
                Layouts.distribution(create.distribution()),
                Syntax.properties(create.properties()),
                queries.build(create.query()),
                storedText(create.query()));
    }

    @Override
    public Statement visitAlterMaterializedView(AlterMaterializedViewContext alter) {
        return new ViewStatement.AlterMaterializedView(
                Syntax.object(alter.objectName()), Syntax.propertyList(alter.propertyList()));
    }

    @Override
    public Statement visitRefreshMaterializedView(RefreshMaterializedViewContext refresh) {
        return new ViewStatement.RefreshMaterializedView(
                Syntax.object(refresh.objectName()),
                refresh.identifiers() == null
                        ? method(refresh.refreshMethod())
                        : ViewStatement.RefreshMethod.PARTITIONS,
                Syntax.names(refresh.identifiers()),
                refresh.SYNC() != null);
    }

    @Override
    public Statement visitAlterRefresh(AlterRefreshContext alter) {
        return new ViewStatement.AlterRefresh(
                Syntax.object(alter.objectName()),
                alter.refreshMethod() == null ? null : method(alter.refreshMethod()),
                alter.refreshTrigger() == null ? null : trigger(alter.refreshTrigger()));
    }

    @Override
    public Statement visitDryRunRefresh(DryRunRefreshContext run) {
        return new ViewStatement.DryRunRefresh(
                Syntax.object(run.objectName()),
                run.rows == null ? null : Literals.smallCount(run.INTEGER(0)),
                run.offset == null ? 0 : Literals.smallCount(run.INTEGER(1)));
    }

    @Override
    public Statement visitExplainRefresh(ExplainRefreshContext explain) {
        return new ViewStatement.ExplainRefresh(
                Syntax.object(explain.objectName()),
                explain.COMPLETE() != null,
                explain.STREAMS() != null,
                explain.VERBOSE() != null);
    }

    @Override
    public Statement visitPauseViewJob(PauseViewJobContext job) {
        return new ViewStatement.PauseViewJob(Syntax.object(job.objectName()), job.PAUSE() != null);
    }

    @Override
    public Statement visitCancelViewTask(CancelViewTaskContext cancel) {
        return new ViewStatement.CancelViewTask(Syntax.object(cancel.objectName()), Literals.count(cancel.INTEGER()));
    }

    @Override
    public Statement visitDropMaterializedView(DropMaterializedViewContext drop) {
        return new ViewStatement.DropMaterializedView(Syntax.object(drop.objectName()), drop.ifExists() != null);
    }

    /** The text outlives the statement, so it cannot refer to the statement's parameters. */
    private static String storedText(QueryContext query) {
        String text = Syntax.source(query);
        if (new Scanner(CharStreams.fromString(text)).countParameters() > 0) {
            throw ErrorCode.INVALID.error("A view's query cannot hold a '?'. Write the value in its place.");
        }
        return text;
    }

    private static List<ViewStatement.ViewColumn> columns(@Nullable ViewColumnsContext list) {
        if (list == null) {
            return List.of();
        }
        return list.viewColumn().stream()
                .map(column -> new ViewStatement.ViewColumn(Syntax.name(column), Syntax.comment(column.comment())))
                .toList();
    }

    private static ViewStatement.RefreshMethod method(@Nullable RefreshMethodContext method) {
        if (method == null || method.AUTO() != null) {
            return ViewStatement.RefreshMethod.AUTO;
        }
        if (method.COMPLETE() != null) {
            return ViewStatement.RefreshMethod.COMPLETE;
        }
        if (method.PARTITIONS() != null) {
            return method.FALLBACK() != null
                    ? ViewStatement.RefreshMethod.PARTITIONS_FALLBACK
                    : ViewStatement.RefreshMethod.PARTITIONS;
        }
        return method.FALLBACK() != null
                ? ViewStatement.RefreshMethod.INCREMENTAL_FALLBACK
                : ViewStatement.RefreshMethod.INCREMENTAL;
    }

    private static ViewStatement.RefreshTrigger trigger(RefreshTriggerContext trigger) {
        if (trigger.SCHEDULE() == null) {
            return trigger.COMMIT() == null ? new ViewStatement.OnManual() : new ViewStatement.OnCommit();
        }
        return new ViewStatement.OnSchedule(
                Literals.count(trigger.INTEGER()),
                Syntax.upperName(trigger.unit),
                trigger.STRING() == null ? null : Literals.string(trigger.STRING()));
    }

    private static ViewStatement.ViewPartitioning partitioning(ViewPartitioningContext clause) {
        if (clause.viewPartitioning() != null) {
            return partitioning(clause.viewPartitioning());
        }
        if (clause.function == null) {
            return new ViewStatement.ViewPartitioning(Syntax.name(clause.column), null);
        }
        if (!Syntax.upperName(clause.function).equals("DATE_TRUNC")) {
            throw ErrorCode.UNSUPPORTED.error(
                    "PARTITION BY %s() is not supported. Name a column, or date_trunc of one.",
                    Syntax.name(clause.function));
        }
        return new ViewStatement.ViewPartitioning(Syntax.name(clause.column), Literals.string(clause.STRING()));
    }
}
