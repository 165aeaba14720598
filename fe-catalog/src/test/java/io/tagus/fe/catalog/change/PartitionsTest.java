package io.tagus.fe.catalog.change;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Schema;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PartitionsTest {
    @Test
    void aRenewedPartitionIsEmptyWithNewIdsOnTheSameBackends() {
        Draft draft = new Draft(CatalogState.EMPTY, 1, 100);
        new AddDatabase("d", Map.of()).applyTo(draft);
        Allocation allocation = Allocation.of("a", 2);
        Table table = new Table(
                draft.newId(),
                draft.state().database("d").id(),
                "t",
                "",
                new Schema(Schema.KeyModel.DUPLICATE, List.of(Column.of(1, "k", ColumnType.INT, true)), 1, 1, 1),
                Table.Partitioning.NONE,
                new Table.Distribution(List.of(), 2),
                allocation,
                null,
                Map.of(),
                0);
        draft.put(table);
        List<List<Long>> backends = List.of(List.of(1L, 2L), List.of(3L, 1L));
        Partition old = Partitions.add(draft, table, "t", new Bounds.Rest(), allocation, backends, false);
        draft.put(old.committedAt(7).withAllocation(Allocation.of("b", 1)));

        Partition fresh = Partitions.renew(draft, old);

        CatalogState state = draft.state();
        assertThat(state.partitions(table)).containsExactly(fresh);
        assertThat(fresh.id()).isNotEqualTo(old.id());
        assertThat(fresh.tso()).isEqualTo(Partition.NO_TSO);
        assertThat(fresh.allocation()).isEqualTo(Allocation.of("b", 1));
        assertThat(state.tablets(fresh)).map(Tablet::backendIds).isEqualTo(backends);
        assertThat(old.tabletIds()).allMatch(id -> state.find(Tablet.class, id).isEmpty());
        assertThat(state.replicaCount(1)).isEqualTo(2);
    }
}
