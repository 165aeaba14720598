package io.tagus.fe.planner.stream;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.planner.context.SystemTable;
import io.tagus.fe.planner.types.Types;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;

/** A stream in a FROM clause. It knows no offsets and cannot run: {@link StreamScanRule} replaces it. */
final class StreamScan extends AbstractRelNode {
    static final Column CHANGE_TYPE = hidden("__DORIS_STREAM_CHANGE_TYPE_COL__", ColumnType.varchar(16));
    static final Column SEQUENCE = hidden("__DORIS_STREAM_SEQUENCE_COL__", ColumnType.BIGINT);
    static final Column LSN = hidden("__DORIS_STREAM_LSN_COL__", ColumnType.BIGINT);

    /** The ways to read a stream. */
    enum Form {
        /** The pending changes. */
        CHANGES,
        /** The table as of the offsets. */
        SNAPSHOT,
        /** The table now. */
        RESET
    }

    private final SystemTable.Reader reader;
    private final Stream stream;
    private final Table table;
    private final List<Partition> partitions;
    private final Form form;

    StreamScan(RelOptCluster cluster, SystemTable.Reader reader, Stream stream, List<Partition> partitions, Form form) {
        super(cluster, cluster.traitSetOf(Convention.NONE));
        this.reader = reader;
        this.stream = stream;
        this.table = reader.state().get(Table.class, stream.tableId());
        this.partitions = partitions;
        this.form = form;
    }

    static List<Column> columns(Table table, Form form) {
        List<Column> columns = new ArrayList<>(table.schema().visibleColumns());
        if (form == Form.CHANGES) {
            columns.addAll(List.of(CHANGE_TYPE, SEQUENCE, LSN));
        }
        return columns;
    }

    /** It is in no file, and so has no field id. */
    private static Column hidden(String name, ColumnType type) {
        return new Column(0, name, type, false, null, false, true, "");
    }

    /** The statement, whose one catalog value and one "now" decide what is pending and what has expired. */
    SystemTable.Reader reader() {
        return reader;
    }

    Stream stream() {
        return stream;
    }

    Table table() {
        return table;
    }

    List<Partition> partitions() {
        return partitions;
    }

    Form form() {
        return form;
    }

    @Override
    protected RelDataType deriveRowType() {
        RelDataTypeFactory factory = getCluster().getTypeFactory();
        RelDataTypeFactory.Builder row = factory.builder();
        columns(table, form)
                .forEach(column -> row.add(column.name(), Types.toRel(factory, column.type(), column.nullable())));
        return row.build();
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer)
                .item("stream", stream.id())
                .item("form", form)
                .item("partitions", partitions.stream().map(Partition::id).toList());
    }
}
