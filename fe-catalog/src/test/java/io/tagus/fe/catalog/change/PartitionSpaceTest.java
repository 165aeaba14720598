package io.tagus.fe.catalog.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Column;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionSpaceTest {
    private static final Column YEAR = Column.of(1, "yr", ColumnType.INT, true);
    private static final Column DAY = Column.of(2, "day", ColumnType.DATE, false);

    private final RangeSpace years = new RangeSpace(List.of(YEAR), List.of());

    @Test
    void lessThanStartsWhereThePrecedingRangeEnds() {
        assertThat(years.claim("a", below("9"))).isEqualTo(range(List.of(), List.of("9")));
        assertThat(years.claim("c", between("100", "200"))).isEqualTo(range(List.of("100"), List.of("200")));
        assertThat(years.claim("b", below("100"))).isEqualTo(range(List.of("9"), List.of("100")));
        assertThat(years.claim("d", new PartitionDefinition.LessThan(null))).isEqualTo(range(List.of("200"), null));
        assertThatThrownBy(() -> years.claim("e", new PartitionDefinition.LessThan(null)))
                .hasMessageContaining("is intersected with range");
    }

    @ParameterizedTest
    @CsvSource({"5,11", "19,25", "12,14", "0,99", "10,20", ",20", ",15"})
    void refusesEveryKindOfOverlap(@Nullable String lower, String upper) {
        years.claim("held", between("10", "20"));

        assertThatThrownBy(() -> years.claim("p", lower == null ? below(upper) : between(lower, upper)))
                .hasMessageContaining("is intersected with range [(\"10\"), (\"20\")) of partition 'held'");
    }

    @Test
    void refusesEmptyRangesAndValuesOfTheWrongKind() {
        assertThatThrownBy(() -> years.claim("p", between("7", "7"))).hasMessageContaining("is empty");
        assertThatThrownBy(() -> years.claim("p", below("soon"))).hasMessageContaining("'soon' is not a valid int");
        assertThatThrownBy(() -> years.claim("p", below("1", "2"))).hasMessageContaining("1 partition columns");
        assertThatThrownBy(() -> years.claim("p", listed(List.of("1")))).hasMessageContaining("partitioned by RANGE");
    }

    @Test
    void aRangeFromTheLeastValueHasNoLowerBound() {
        assertThat(years.claim("p", between("-2147483648", "+05"))).isEqualTo(range(List.of(), List.of("5")));
    }

    @Test
    void severalColumnsCompareAsATupleWithMissingValuesLeast() {
        RangeSpace space = new RangeSpace(List.of(YEAR, DAY), List.of());

        space.claim("a", below("3"));
        assertThatThrownBy(() -> space.claim("b", below("3", "0000-01-01"))).hasMessageContaining("intersected");
        assertThat(space.claim("b", below("3", "2031-5-1"))).isEqualTo(range(List.of("3"), List.of("3", "2031-05-01")));
        assertThat(space.claim("c", below("4"))).isEqualTo(range(List.of("3", "2031-05-01"), List.of("4")));
    }

    @Test
    void aTupleIsListedOnceHoweverItIsSpelled() {
        ListSpace space = new ListSpace(List.of(YEAR, DAY), List.of());

        assertThat(space.claim("a", listed(Arrays.asList(null, "20310501"))))
                .isEqualTo(new Bounds.Listed(List.of(Arrays.asList(null, "2031-05-01"))));
        assertThatThrownBy(() -> space.claim("b", listed(Arrays.asList(null, "2031-5-1"))))
                .hasMessageContaining("in conflict with partition 'a'");
        assertThatThrownBy(() -> space.claim("b", listed(Arrays.asList("1", null))))
                .hasMessageContaining("column 'day' is NOT NULL");
        assertThatThrownBy(() -> space.claim("b", listed(List.of("1")))).hasMessageContaining("one value for each");
    }

    @Test
    void aListHasOneDefaultPartition() {
        ListSpace space = new ListSpace(List.of(YEAR), List.of());
        PartitionDefinition.Fixed rest = new PartitionDefinition.Fixed(new Bounds.Rest());

        space.claim("others", rest);

        assertThatThrownBy(() -> space.claim("more", rest)).hasMessageContaining("default partition 'others'");
    }

    private static PartitionDefinition.Extent below(String... upper) {
        return new PartitionDefinition.LessThan(List.of(upper));
    }

    private static PartitionDefinition.Extent between(String lower, String upper) {
        return new PartitionDefinition.Fixed(range(List.of(lower), List.of(upper)));
    }

    private static PartitionDefinition.Extent listed(List<@Nullable String> tuple) {
        return new PartitionDefinition.Fixed(new Bounds.Listed(List.of(tuple)));
    }

    private static Bounds range(List<String> lower, @Nullable List<String> upper) {
        return new Bounds.Range(lower, upper);
    }
}
