package io.tagus.fe.engine.system;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Table;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code information_schema.tables} and SHOW TABLE STATUS both say of a table, from its engine to its comment. */
public final class TableStatus {
    private static final int VALUES_BEFORE_COMMENT = 16;

    private TableStatus() {}

    public static List<@Nullable Object> of(Described described, CatalogState state, ZoneId zone) {
        if (!(described.relation() instanceof Table table)) {
            List<@Nullable Object> values = new ArrayList<>(Collections.nCopies(VALUES_BEFORE_COMMENT, null));
            values.add(described.comment());
            return values;
        }
        Size size = Size.of(state, state.partitions(table));
        boolean partitioned = table.partitioning().kind() != Table.Partitioning.Kind.NONE;
        return Arrays.asList(
                Described.ENGINE,
                null,
                null,
                size.rows(),
                size.bytesPerRow(),
                size.bytes(),
                null,
                0L,
                0L,
                null,
                Columns.time(table.createdAtMillis(), zone),
                size.updatedAt(zone),
                null,
                ServerFacts.COLLATION,
                null,
                partitioned ? "partitioned" : "",
                table.comment());
    }
}
