package io.tagus.fe.engine.statement.show;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.catalog.model.View;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.system.Columns;
import io.tagus.fe.engine.system.Described;
import io.tagus.fe.engine.system.IndexEntries;
import io.tagus.fe.engine.system.PrivilegeTables;
import io.tagus.fe.engine.system.ServerFacts;
import io.tagus.fe.engine.system.SqlText;
import io.tagus.fe.engine.system.TableStatus;
import io.tagus.fe.engine.system.Visible;
import io.tagus.fe.parser.statement.Show;
import io.tagus.fe.planner.context.SystemTables;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The SHOW statements about databases, tables and columns, and DESCRIBE. */
public record SchemaListings(SystemTables systemTables) {
    public void register(Listings listings) {
        listings.register(Show.Kind.DATABASES, this::databases);
        listings.register(Show.Kind.TABLES, (show, execution) -> tables(show, execution, table -> true));
        listings.register(
                Show.Kind.VIEWS,
                (show, execution) -> tables(show, execution, table -> table.relation() instanceof View));
        listings.register(Show.Kind.TABLE_STATUS, this::tableStatus);
        listings.register(Show.Kind.COLUMNS, this::columns);
        listings.register(Show.Kind.DESCRIBE, this::describe);
        listings.register(Show.Kind.INDEX, this::index);
        listings.register(Show.Kind.ALTER_TABLE_COLUMN, this::columnChanges);
    }

    private Report databases(Show show, Execution execution) {
        Report report = Report.of("Database").likeOn(0, true);
        visible(execution).databases().forEach(report::add);
        return report;
    }

    private Report tables(Show show, Execution execution, Predicate<Described> wanted) {
        String database = execution.database(show.database());
        String heading = "Tables_in_" + database;
        Report report = show.full() ? Report.of(heading, "Table_type") : Report.of(heading);
        visible(execution).tables(database).stream().filter(wanted).forEach(table -> {
            if (show.full()) {
                report.add(table.name(), table.type());
            } else {
                report.add(table.name());
            }
        });
        return report.likeOn(0, !Visible.isSystemSchema(database));
    }

    private Report tableStatus(Show show, Execution execution) {
        String database = execution.database(show.database());
        Report report = Report.of(Columns.of("""
                Name Engine Version:int Row_format Rows:int Avg_row_length:int Data_length:int Max_data_length:int
                Index_length:int Data_free:int Auto_increment:int Create_time:time Update_time:time Check_time:time
                Collation Checksum:int Create_options Comment"""));
        for (Described table : visible(execution).tables(database)) {
            List<@Nullable Object> row = new ArrayList<>(List.of(table.name()));
            row.addAll(TableStatus.of(table, execution.state(), execution.timeZone()));
            report.add(row.toArray());
        }
        return report.likeOn(0, !Visible.isSystemSchema(database));
    }

    private Report columns(Show show, Execution execution) {
        Described table = described(show, execution);
        String privileges = PrivilegeTables.onColumnsOf(table, execution.access());
        Report report = show.full()
                ? Report.of("Field", "Type", "Collation", "Null", "Key", "Default", "Extra", "Privileges", "Comment")
                : Report.of("Field", "Type", "Null", "Key", "Default", "Extra");
        for (Column column : shownColumns(table, execution)) {
            String type = SqlText.type(column.type());
            String nullable = column.nullable() ? "YES" : "NO";
            String key = table.keyKind(column);
            if (show.full()) {
                String collation = column.type().kind().isText() ? ServerFacts.COLLATION : null;
                report.add(
                        column.name(),
                        type,
                        collation,
                        nullable,
                        key,
                        SqlText.defaultOf(column),
                        table.extra(column),
                        privileges,
                        column.comment());
            } else {
                report.add(column.name(), type, nullable, key, SqlText.defaultOf(column), table.extra(column));
            }
        }
        return report;
    }

    /** People and Doris's scripts read DESCRIBE, so it has Doris's words. Drivers read SHOW COLUMNS, which has MySQL's. */
    private Report describe(Show show, Execution execution) {
        Described table = described(show, execution);
        Report report = Report.of("Field", "Type", "Null", "Key", "Default", "Extra");
        for (Column column : shownColumns(table, execution)) {
            report.add(
                    column.name(),
                    SqlText.type(column.type()),
                    column.nullable() ? "Yes" : "No",
                    !table.keyKind(column).isEmpty(),
                    SqlText.defaultOf(column),
                    table.extra(column).toUpperCase(Locale.ROOT));
        }
        return report;
    }

    /** Scripts poll this until a change has ended. Here each has, by the time that ALTER TABLE answers, and none is recorded. */
    private Report columnChanges(Show show, Execution execution) {
        Report report = Report.of(Columns.of("""
                JobId:int TableName CreateTime:time FinishTime:time IndexName IndexId:int OriginIndexId:int SchemaVersion
                TransactionId:int State Msg Progress Timeout:int"""));
        visible(execution).tables(execution.database(show.database())).stream()
                .flatMap(described -> described.table().stream())
                .filter(table -> table.schema().version() > 1)
                .forEach(table -> report.add(
                        table.id(),
                        table.name(),
                        null,
                        null,
                        table.name(),
                        table.id(),
                        table.id(),
                        table.schema().version(),
                        -1,
                        "FINISHED",
                        "",
                        null,
                        null));
        return report;
    }

    private Report index(Show show, Execution execution) {
        Described table = described(show, execution);
        Report report = Report.of(Columns.of("""
                Table Non_unique:int Key_name Seq_in_index:int Column_name Collation Cardinality:int Sub_part:int Packed
                Null Index_type Comment Index_comment"""));
        IndexEntries.of(table, List.of(table.name(), 0)).forEach(row -> report.add(row.toArray()));
        return report;
    }

    private static List<Column> shownColumns(Described table, Execution execution) {
        return execution.session().variables().showHiddenColumns() ? table.columns() : table.visibleColumns();
    }

    private Described described(Show show, Execution execution) {
        Described described = visible(execution)
                .describe(execution.database(show.database()), show.object().name());
        if (described.relation() instanceof Stream && described.columns().isEmpty()) {
            throw ErrorCode.INVALID.error(
                    "Stream '%s' has no columns: its base table does not exist. Drop the stream.", described.name());
        }
        return described;
    }

    private Visible visible(Execution execution) {
        return new Visible(execution.state(), execution.access(), systemTables);
    }
}
