package io.tagus.fe.catalog.store;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

class PostgresAddressTest {
    @Test
    void aTimeoutInTheUrlReplacesTheUsualOne() {
        PGSimpleDataSource source =
                new PostgresAddress("postgresql://127.0.0.1/tagus?socketTimeout=300", "", "").source("test");

        assertThat(source.getSocketTimeout()).isEqualTo(300);
        assertThat(source.getConnectTimeout()).isEqualTo(5);
    }
}
