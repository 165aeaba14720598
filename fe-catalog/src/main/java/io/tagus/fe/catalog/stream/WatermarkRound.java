package io.tagus.fe.catalog.stream;

import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogStore;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.Snapshot;
import io.tagus.fe.catalog.model.Entity;
import io.tagus.fe.catalog.model.StreamOffset;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/**
 * A round of keep-alive in cloud mode, where the catalog database has the last word on offsets.
 *
 * <p>The watermark is taken first. Every commit up to it has been saved by then, so the read that follows shows it, and a
 * commit that the read misses is above the watermark. In the other order, a commit between the two would be skipped.
 */
public record WatermarkRound(Sequencer sequencer, CatalogStore store, int partitionsPerRead) implements Runnable {
    private static final Logger LOG = LogManager.getLogger(WatermarkRound.class);
    private static final int PARTITIONS_PER_READ = 10_000;

    public WatermarkRound(Sequencer sequencer, CatalogStore store) {
        this(sequencer, store, PARTITIONS_PER_READ);
    }

    @Override
    public void run() {
        long watermark;
        List<KeepAlive> batches;
        try (Snapshot snapshot = sequencer.snapshot()) {
            watermark = snapshot.now();
            batches = KeepAlive.due(snapshot.state(), watermark, partitionsPerRead);
        }
        for (KeepAlive batch : batches) {
            List<StreamOffset> idle = KeepAlive.atTheirEnds(read(batch.candidates()), watermark);
            KeepAlive.inBatches(idle, KeepAlive.MOST_PER_COMMIT, OptionalLong.of(watermark))
                    .forEach(sequencer::commit);
        }
    }

    /** The stored offsets and their partitions; nothing, if the read fails. */
    private List<Entity> read(List<StreamOffset> offsets) {
        try {
            return store.read(offsets.stream()
                    .flatMap(offset -> Stream.of(offset.id(), offset.partitionId()))
                    .distinct()
                    .toList());
        } catch (TagusException e) {
            LOG.warn("{} offsets are not kept alive in this round: {}", offsets.size(), e.getMessage());
            return List.of();
        }
    }
}
