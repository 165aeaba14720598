package io.tagus.fe.catalog.stream;

import static io.tagus.fe.catalog.stream.StreamCatalog.EAST;
import static io.tagus.fe.catalog.stream.StreamCatalog.STREAM;
import static io.tagus.fe.catalog.stream.StreamCatalog.consume;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.StreamOffset;
import org.junit.jupiter.api.Test;

class ConsumeStreamTest {
    private final StreamCatalog catalog = new StreamCatalog();

    @Test
    void theSecondConsumerFailsAlsoWhereThereWasNoOffset() {
        catalog.createStream(false);
        long end = catalog.write(EAST);
        ConsumeStream read = consume(EAST, StreamOffset.NONE, end);

        catalog.commit(read);

        assertThatThrownBy(() -> catalog.commit(read)).hasMessageContaining("target offset already consumed");
        assertThat(catalog.offset(EAST).tso()).isEqualTo(end);
    }

    @Test
    void aKeepAliveRoundDoesNotFailAConsumerAndKGoesWithTheOldOffset() {
        long offset = catalog.write(EAST);
        catalog.createStream(false);
        catalog.pass(StreamCatalog.TTL_SECONDS);
        catalog.due(10).forEach(catalog::commit);
        long end = catalog.write(EAST);

        catalog.commit(consume(EAST, offset, end));

        assertThat(catalog.offset(EAST).start()).isEqualTo(end);
        assertThat(catalog.offset(EAST).keepAlive()).isNull();
    }

    @Test
    void aPartitionDroppedSinceTheReadFailsTheConsumer() {
        catalog.createStream(false);
        ConsumeStream read = consume(EAST, StreamOffset.NONE, catalog.write(EAST));
        catalog.commit(draft -> draft.remove(draft.state().get(Partition.class, EAST)));

        assertThatThrownBy(() -> catalog.commit(read)).hasMessageContaining("truncated, dropped or replaced");
        assertThat(catalog.state().ownedBy(STREAM, StreamOffset.class)).isEmpty();
    }
}
