package io.tagus.fe.engine.statement.ddl;

import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.catalog.model.Schema;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.cluster.table.TableCreator;
import io.tagus.fe.cluster.table.TableDefinition;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.statement.Handler;
import io.tagus.fe.parser.statement.TableStatement;

/** CREATE TABLE. */
public record CreateTableHandler(Sequencer sequencer, TableCreator creator)
        implements Handler<TableStatement.CreateTable> {
    @Override
    public Result execute(TableStatement.CreateTable statement, Execution execution) {
        Target target = Target.authorize(statement.name(), Grant.Privilege.CREATE, execution);
        Schema schema = Schemas.of(statement);
        Table.Partitioning partitioning = Layouts.partitioning(statement.partitioning(), schema);
        TableDefinition definition = new TableDefinition(
                target.database(),
                target.name(),
                statement.comment(),
                schema,
                partitioning,
                Layouts.distribution(statement.distribution(), schema),
                PartitionDefinitions.of(
                        statement.partitioning(), schema.columnsOf(partitioning.fieldIds()), creator.tabletLimit()),
                statement.properties());
        sequencer.commit(draft -> {
            if (!statement.ifNotExists() || target.find(draft.state()).isEmpty()) {
                creator.create(draft, definition, execution.access());
            }
        });
        return Result.ok();
    }
}
