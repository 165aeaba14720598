package io.tagus.fe.parser;

import io.tagus.fe.parser.grammar.TagusSqlBaseVisitor;
import io.tagus.fe.parser.grammar.TagusSqlParser.AddColumnContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.AddColumnsContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.AddPartitionContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.AlterColocateGroupContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.AlterTableContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.BuildIndexContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ChangeColumnContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ColumnDefinitionContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ColumnPlaceContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.CreateDatabaseContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.CreateTableAsContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.CreateTableContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.CreateTableLikeContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.DropColumnContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.DropDatabaseContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.DropPartitionContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.DropTableContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.EraseDroppedContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.InRollupContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ModifyColumnCommentContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ModifyColumnContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ModifyCommentContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ModifyDistributionContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ModifyPartitionsContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.OrderColumnsContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.PropertyContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.RecoverDatabaseContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.RecoverPartitionContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.RecoverTableContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.RecoveryContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.RenameColumnContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.RenameDatabaseContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.RenamePartitionContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.RenameTableContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.RenameTablesContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ReplacePartitionsContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.ReplaceTableContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.SetDatabasePropertiesContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.SetTablePropertiesContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.SwitchKeysContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.TruncateTableContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.UnsupportedActionContext;
import io.tagus.fe.parser.node.ObjectName;
import io.tagus.fe.parser.statement.AlterAction;
import io.tagus.fe.parser.statement.DatabaseStatement;
import io.tagus.fe.parser.statement.PartitionClause;
import io.tagus.fe.parser.statement.Statement;
import io.tagus.fe.parser.statement.TableStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds the statements that define databases and tables. */
final class TableBuilder extends TagusSqlBaseVisitor<Statement> {
    private final QueryBuilder queries;

    TableBuilder(QueryBuilder queries) {
        this.queries = queries;
    }

    @Override
    public Statement visitCreateDatabase(CreateDatabaseContext create) {
        CharacterSets.checkStored(create.characterSet());
        if (create.STRING() != null && !Literals.string(create.STRING()).equalsIgnoreCase("N")) {
            throw Unsupported.error("ENCRYPTION");
        }
        return new DatabaseStatement.CreateDatabase(
                Syntax.database(create.databaseName()),
                create.ifNotExists() != null,
                Syntax.properties(create.properties()),
                CharacterSets.comparesOtherwise(create.collation()));
    }

    @Override
    public Statement visitSetDatabaseProperties(SetDatabasePropertiesContext alter) {
        return new DatabaseStatement.SetDatabaseProperties(
                Syntax.database(alter.databaseName()),
                Syntax.propertyList(alter.propertyList()),
                alter.CASCADE() != null);
    }

    @Override
    public Statement visitRenameDatabase(RenameDatabaseContext rename) {
        return new DatabaseStatement.RenameDatabase(
                Syntax.database(rename.databaseName()), Syntax.name(rename.identifier()));
    }

    @Override
    public Statement visitDropDatabase(DropDatabaseContext drop) {
        return new DatabaseStatement.DropDatabase(
                Syntax.database(drop.databaseName()), drop.ifExists() != null, drop.FORCE() != null);
    }

    @Override
    public Statement visitRecoverDatabase(RecoverDatabaseContext recover) {
        return new DatabaseStatement.RecoverDatabase(
                recovery(Syntax.database(recover.databaseName()), recover.recovery()));
    }

    @Override
    public Statement visitRecoverTable(RecoverTableContext recover) {
        ObjectName table = Syntax.object(recover.objectName());
        return new DatabaseStatement.RecoverTable(table.database(), recovery(table.name(), recover.recovery()));
    }

    @Override
    public Statement visitRecoverPartition(RecoverPartitionContext recover) {
        return new DatabaseStatement.RecoverPartition(
                Syntax.object(recover.objectName()), recovery(Syntax.name(recover.identifier()), recover.recovery()));
    }

    @Override
    public Statement visitEraseDropped(EraseDroppedContext erase) {
        return new DatabaseStatement.EraseDropped(Syntax.name(erase.name()), Literals.count(erase.INTEGER()));
    }

    @Override
    public Statement visitCreateTable(CreateTableContext create) {
        return new CreateTableBuilder(create.tableClauses())
                .build(
                        Syntax.object(create.objectName()),
                        create.ifNotExists() != null,
                        create.TEMPORARY() != null,
                        create.tableElement());
    }

    @Override
    public Statement visitCreateTableAs(CreateTableAsContext create) {
        return new TableStatement.CreateTableAs(
                new CreateTableBuilder(create.tableClauses())
                        .build(Syntax.object(create.objectName()), create.ifNotExists() != null, false, List.of()),
                Syntax.names(create.names),
                queries.build(create.query()));
    }

    @Override
    public Statement visitCreateTableLike(CreateTableLikeContext create) {
        return new TableStatement.CreateTableLike(
                Syntax.object(create.objectName(0)), create.ifNotExists() != null, Syntax.object(create.objectName(1)));
    }

    @Override
    public Statement visitAlterColocateGroup(AlterColocateGroupContext alter) {
        return new TableStatement.AlterColocateGroup(
                Syntax.object(alter.objectName()), Syntax.propertyList(alter.propertyList()));
    }

    @Override
    public Statement visitAlterTable(AlterTableContext alter) {
        if (alter.alterAction().stream().anyMatch(action -> action.getRuleContext(InRollupContext.class, 0) != null)) {
            throw Unsupported.error("Changing the columns of a rollup");
        }
        Actions actions = new Actions();
        return new TableStatement.AlterTable(
                Syntax.object(alter.objectName()),
                alter.alterAction().stream().map(actions::visit).toList());
    }

    @Override
    public Statement visitBuildIndex(BuildIndexContext build) {
        return new TableStatement.AlterTable(
                Syntax.object(build.objectName()), List.of(new AlterAction.Rewrite("BUILD INDEX")));
    }

    @Override
    public Statement visitTruncateTable(TruncateTableContext truncate) {
        return new TableStatement.TruncateTable(
                Syntax.object(truncate.objectName()), Syntax.partitions(truncate.partitionNames()));
    }

    @Override
    public Statement visitDropTable(DropTableContext drop) {
        return new TableStatement.DropTable(
                drop.objectName().stream().map(Syntax::object).toList(), drop.ifExists() != null, drop.FORCE() != null);
    }

    @Override
    public Statement visitRenameTables(RenameTablesContext rename) {
        return new TableStatement.RenameTables(rename.renaming().stream()
                .map(pair -> new TableStatement.Renaming(
                        Syntax.object(pair.objectName(0)), Syntax.object(pair.objectName(1))))
                .toList());
    }

    private static AlterAction.ModifyColumn modification(
            ColumnDefinitionContext column, @Nullable ColumnPlaceContext place) {
        return new AlterAction.ModifyColumn(ColumnBuilder.alone(column), isFirst(place), after(place));
    }

    private static DatabaseStatement.Recovery recovery(String name, RecoveryContext clause) {
        return new DatabaseStatement.Recovery(
                name,
                clause.INTEGER() == null ? null : Literals.count(clause.INTEGER()),
                clause.identifier() == null ? name : Syntax.name(clause.identifier()));
    }

    private static boolean isFirst(@Nullable ColumnPlaceContext place) {
        return place != null && place.FIRST() != null;
    }

    private static @Nullable String after(@Nullable ColumnPlaceContext place) {
        return place == null || place.identifier() == null ? null : Syntax.name(place.identifier());
    }

    private static final class Actions extends TagusSqlBaseVisitor<AlterAction> {
        @Override
        public AlterAction visitAddPartition(AddPartitionContext add) {
            List<PropertyContext> properties = new ArrayList<>();
            if (add.propertyList() != null) {
                properties.addAll(add.propertyList().property());
            }
            if (add.properties() != null) {
                properties.addAll(add.properties().propertyList().property());
            }
            return new AlterAction.AddPartition(
                    new PartitionClause.Named(
                            Syntax.name(add.identifier()), Layouts.bound(add.bound()), Syntax.pairs(properties)),
                    add.ifNotExists() != null,
                    Layouts.distribution(add.distribution()),
                    add.TEMPORARY() != null);
        }

        @Override
        public AlterAction visitDropPartition(DropPartitionContext drop) {
            return new AlterAction.DropPartition(
                    Syntax.name(drop.identifier()),
                    drop.ifExists() != null,
                    drop.TEMPORARY() != null,
                    drop.FORCE() != null);
        }

        @Override
        public AlterAction visitReplacePartitions(ReplacePartitionsContext replace) {
            return new AlterAction.ReplacePartitions(
                    Syntax.partitions(replace.partitionNames(0)),
                    Syntax.partitions(replace.partitionNames(1)),
                    Syntax.properties(replace.properties()));
        }

        @Override
        public AlterAction visitReplaceTable(ReplaceTableContext replace) {
            return new AlterAction.ReplaceTable(
                    Syntax.name(replace.identifier()), Syntax.properties(replace.properties()));
        }

        @Override
        public AlterAction visitAddColumn(AddColumnContext add) {
            ColumnPlaceContext place = add.columnPlace();
            return new AlterAction.AddColumns(
                    List.of(ColumnBuilder.alone(add.columnDefinition())), isFirst(place), after(place));
        }

        @Override
        public AlterAction visitAddColumns(AddColumnsContext add) {
            return new AlterAction.AddColumns(
                    add.columnDefinition().stream().map(ColumnBuilder::alone).toList(), false, null);
        }

        @Override
        public AlterAction visitDropColumn(DropColumnContext drop) {
            return new AlterAction.DropColumn(Syntax.name(drop.identifier()));
        }

        @Override
        public AlterAction visitModifyColumn(ModifyColumnContext modify) {
            return modification(modify.columnDefinition(), modify.columnPlace());
        }

        @Override
        public AlterAction visitChangeColumn(ChangeColumnContext change) {
            return new AlterAction.ChangeColumn(
                    Syntax.name(change.identifier()), modification(change.columnDefinition(), change.columnPlace()));
        }

        @Override
        public AlterAction visitUnsupportedAction(UnsupportedActionContext action) {
            String words =
                    (action.getChild(0).getText() + " " + action.getChild(1).getText()).toUpperCase(Locale.ROOT);
            throw Unsupported.error(words.matches(".* (PRIMARY|FOREIGN)") ? words + " KEY" : words);
        }

        @Override
        public AlterAction visitRenameColumn(RenameColumnContext rename) {
            return new AlterAction.RenameColumn(Syntax.name(rename.identifier(0)), Syntax.name(rename.identifier(1)));
        }

        @Override
        public AlterAction visitOrderColumns(OrderColumnsContext order) {
            return new AlterAction.OrderColumns(Syntax.names(order.identifiers()));
        }

        @Override
        public AlterAction visitModifyDistribution(ModifyDistributionContext modify) {
            return new AlterAction.ModifyDistribution(
                    Objects.requireNonNull(Layouts.distribution(modify.distribution())));
        }

        @Override
        public AlterAction visitModifyPartitions(ModifyPartitionsContext modify) {
            List<String> names = modify.identifier() != null
                    ? List.of(Syntax.name(modify.identifier()))
                    : Syntax.names(modify.identifiers());
            return new AlterAction.ModifyPartitions(names, Syntax.propertyList(modify.propertyList()));
        }

        @Override
        public AlterAction visitModifyColumnComment(ModifyColumnCommentContext modify) {
            return new AlterAction.ModifyColumnComment(
                    Syntax.name(modify.identifier()), Syntax.comment(modify.comment()));
        }

        @Override
        public AlterAction visitModifyComment(ModifyCommentContext modify) {
            return new AlterAction.ModifyComment(Syntax.comment(modify.comment()));
        }

        @Override
        public AlterAction visitSetTableProperties(SetTablePropertiesContext set) {
            return new AlterAction.SetProperties(Syntax.propertyList(set.propertyList()));
        }

        @Override
        public AlterAction visitSwitchKeys(SwitchKeysContext keys) {
            return new AlterAction.SwitchKeys();
        }

        @Override
        public AlterAction visitRenamePartition(RenamePartitionContext rename) {
            return new AlterAction.RenamePartition(
                    Syntax.name(rename.identifier(0)), Syntax.name(rename.identifier(1)));
        }

        @Override
        public AlterAction visitRenameTable(RenameTableContext rename) {
            return new AlterAction.Rename(Syntax.name(rename.identifier()));
        }
    }
}
