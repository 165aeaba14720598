package io.tagus.fe.catalog.stream;

import static io.tagus.fe.catalog.stream.StreamCatalog.EAST;
import static io.tagus.fe.catalog.stream.StreamCatalog.NORTH;
import static io.tagus.fe.catalog.stream.StreamCatalog.STREAM;
import static io.tagus.fe.catalog.stream.StreamCatalog.TTL_SECONDS;
import static io.tagus.fe.catalog.stream.StreamCatalog.WEST;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.StreamOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class KeepAliveTest {
    private final StreamCatalog catalog = new StreamCatalog();

    @Test
    void recordsKAtHalfTheTtlAndLeavesTheOffset() {
        long offset = catalog.write(EAST);
        catalog.createStream(false);

        catalog.pass(TTL_SECONDS / 2 - 1);
        assertThat(catalog.due(10)).isEmpty();
        catalog.pass(1);
        long k = catalog.commit(catalog.due(10).get(0));

        assertThat(catalog.offset(EAST).tso()).isEqualTo(offset);
        assertThat(catalog.offset(EAST).start()).isEqualTo(k);
        assertThat(catalog.offset(EAST).consumedAtMillis()).isEqualTo(StreamOffset.NEVER);
        assertThat(catalog.due(10)).as("the age now counts from K").isEmpty();
    }

    @Test
    void revivesAnOffsetThatHasExpired() {
        catalog.write(EAST);
        catalog.createStream(false);
        catalog.pass(TTL_SECONDS * 10);

        long k = catalog.commit(catalog.due(10).get(0));

        assertThat(catalog.offset(EAST).start()).isEqualTo(k);
    }

    @Test
    void skipsPendingChangesAndPartitionsWithoutAnOffset() {
        catalog.write(EAST);
        catalog.createStream(false);
        catalog.write(EAST);
        catalog.write(WEST);
        catalog.pass(TTL_SECONDS);

        assertThat(catalog.due(10)).isEmpty();
    }

    @Test
    void skipsAnInitialImage() {
        catalog.write(EAST);
        catalog.createStream(true);
        catalog.pass(TTL_SECONDS);

        assertThat(catalog.due(10)).isEmpty();
    }

    @Test
    void aWriteInTheMiddleOfARoundHoldsBackOnlyItsPartition() {
        long offset = catalog.write(EAST);
        catalog.write(WEST);
        catalog.createStream(false);
        catalog.pass(TTL_SECONDS);
        KeepAlive round = catalog.due(10).get(0);

        catalog.write(EAST);
        long k = catalog.commit(round);

        assertThat(catalog.offset(EAST).keepAlive()).isNull();
        assertThat(catalog.offset(EAST).start()).isEqualTo(offset);
        assertThat(catalog.offset(WEST).start()).isEqualTo(k);
    }

    @Test
    void recordsNothingIfTheOffsetMovedOrWentDuringTheRound() {
        long offset = catalog.write(EAST);
        catalog.write(WEST);
        catalog.createStream(false);
        catalog.pass(TTL_SECONDS);
        KeepAlive round = catalog.due(10).get(0);

        catalog.commit(StreamCatalog.consume(EAST, offset, catalog.write(EAST)));
        catalog.commit(draft -> draft.remove(draft.state().get(Partition.class, WEST)));
        catalog.pass(TTL_SECONDS);
        catalog.commit(round);

        assertThat(catalog.state().ownedBy(STREAM, StreamOffset.class))
                .singleElement()
                .satisfies(left -> assertThat(left.keepAlive()).isNull());
    }

    @Test
    void kCountsOnlyForTheOffsetItWasTakenAgainst() {
        StreamOffset.KeepAlive k = new StreamOffset.KeepAlive(50, 90);

        assertThat(new StreamOffset(1, STREAM, EAST, 50, 0, k).start()).isEqualTo(90);
        assertThat(new StreamOffset(1, STREAM, EAST, 40, 0, k).start()).isEqualTo(40);
        assertThat(new StreamOffset(1, STREAM, EAST, 60, 0, k).start()).isEqualTo(60);
    }

    @Test
    void splitsARoundIntoBatches() {
        List.of(EAST, WEST, NORTH).forEach(catalog::write);
        catalog.createStream(false);
        catalog.pass(TTL_SECONDS);

        assertThat(catalog.due(2))
                .extracting(batch -> batch.candidates().size())
                .containsExactly(2, 1);
    }
}
