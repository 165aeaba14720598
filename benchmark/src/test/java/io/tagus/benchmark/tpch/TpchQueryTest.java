package io.tagus.benchmark.tpch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class TpchQueryTest {
    /** If a query's ORDER BY were not found, its rows would be compared in any order. */
    @Test
    void onlyTheQueriesWithOneRowHaveNoOrder() throws IOException {
        assertThat(TpchQuery.all())
                .filteredOn(query -> query.orderedBy().isEmpty())
                .extracting(TpchQuery::number)
                .containsExactly(6, 14, 17, 19);
    }
}
