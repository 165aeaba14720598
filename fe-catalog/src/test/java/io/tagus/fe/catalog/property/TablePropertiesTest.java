package io.tagus.fe.catalog.property;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Schema;
import io.tagus.fe.catalog.model.Table;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TablePropertiesTest {
    @Test
    void aDynamicAllocationReplacesOneThatWasSpelledTheOtherWay() {
        Table table = new Table(
                2,
                1,
                "t",
                "",
                new Schema(Schema.KeyModel.DUPLICATE, List.of(Column.of(1, "k", ColumnType.DATE, true)), 1, 1, 1),
                new Table.Partitioning(Table.Partitioning.Kind.RANGE, List.of(1)),
                new Table.Distribution(List.of(), 1),
                Allocation.of("default", 1),
                null,
                Map.of("dynamic_partition.replication_num", "1"),
                0);
        Map<String, String> changes = Map.of("dynamic_partition.replication_allocation", "tag.location.a: 2");

        assertThat(TableProperties.altered(table, changes)).isEqualTo(changes);
        assertThat(TableProperties.altered(table, Map.of())).isEqualTo(table.properties());
    }
}
