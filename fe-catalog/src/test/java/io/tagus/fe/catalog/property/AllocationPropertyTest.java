package io.tagus.fe.catalog.property;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagus.fe.catalog.model.Allocation;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AllocationPropertyTest {
    @Test
    void repeatedGroupsAddUpAndBlanksAreIgnored() {
        assertThat(AllocationProperty.parse(
                        " tag.location.b :1,tag.location.A: 2 , tag.location.b:2, tag.location.c:0"))
                .hasToString("tag.location.A: 2, tag.location.b: 3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "a: 1",
                "tag.location.a",
                "tag.location.a: -1",
                "tag.location.a: 1,",
                "tag.rack.a: 1",
                "tag.location.a: 99999999999",
                "tag.location.a: 999999999, tag.location.b: 999999999, tag.location.a: 999999999"
            })
    void refusesMalformedValues(String text) {
        assertThatThrownBy(() -> AllocationProperty.parse(text)).hasMessageContaining("Invalid replication allocation");
    }

    @Test
    void replicationNumMeansTheDefaultGroupAndExcludesAnAllocation() {
        Map<String, String> properties = new HashMap<>(Map.of("replication_num", "2", "compression", "lz4"));

        assertThat(AllocationProperty.take(properties)).contains(Allocation.of("default", 2));
        assertThat(properties).containsOnlyKeys("compression");
        assertThatThrownBy(() -> AllocationProperty.take(
                        new HashMap<>(Map.of("replication_num", "1", "replication_allocation", "tag.location.a: 1"))))
                .hasMessageContaining("not both");
    }
}
