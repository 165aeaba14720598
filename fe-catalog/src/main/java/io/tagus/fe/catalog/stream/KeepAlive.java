package io.tagus.fe.catalog.stream;

import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.Tso;
import io.tagus.fe.catalog.model.Entity;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.StreamOffset;
import io.tagus.fe.catalog.model.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/**
 * Records, for idle partitions, that nothing was committed between a stream's offset and now, so that the offset does
 * not expire for want of changes to consume.
 *
 * <p>The candidates come from the published catalog, which may be behind. So each is checked again here, against every
 * commit stamped so far, and K is this change's own TSO: an earlier commit is seen, and a later one is above K.
 *
 * @param watermark in cloud mode, K instead: a TSO up to which every commit was published before the candidates were read
 */
public record KeepAlive(List<StreamOffset> candidates, OptionalLong watermark) implements CatalogChange {
    /** Every other commit waits while the sequencer checks a batch. */
    public static final int MOST_PER_COMMIT = 1000;

    public KeepAlive(List<StreamOffset> candidates) {
        this(candidates, OptionalLong.empty());
    }

    /** Of rows that were read from the store after the watermark was taken, the offsets that it keeps alive. */
    public static List<StreamOffset> atTheirEnds(List<Entity> stored, long watermark) {
        Map<Long, Long> lastCommits = stored.stream()
                .filter(Partition.class::isInstance)
                .map(Partition.class::cast)
                .collect(Collectors.toMap(Partition::id, Partition::tso));
        return stored.stream()
                .filter(StreamOffset.class::isInstance)
                .map(StreamOffset.class::cast)
                .filter(offset -> watermark > offset.start())
                .filter(offset -> lastCommits.getOrDefault(offset.partitionId(), Long.MAX_VALUE) <= offset.tso())
                .toList();
    }

    /** The changes that one round should commit, each with at most {@code batchSize} offsets. */
    public static List<KeepAlive> due(CatalogState state, long now, int batchSize) {
        List<StreamOffset> due = Streams.all(state).stream()
                .flatMap(stream -> state.ownedBy(stream.id(), StreamOffset.class).stream())
                .filter(offset -> isDue(state, offset, now))
                .toList();
        return inBatches(due, batchSize, OptionalLong.empty());
    }

    static List<KeepAlive> inBatches(List<StreamOffset> offsets, int batchSize, OptionalLong watermark) {
        List<KeepAlive> batches = new ArrayList<>();
        for (int from = 0; from < offsets.size(); from += batchSize) {
            batches.add(new KeepAlive(offsets.subList(from, Math.min(offsets.size(), from + batchSize)), watermark));
        }
        return batches;
    }

    @Override
    public void applyTo(Draft draft) {
        long k = watermark.orElse(draft.tso());
        for (StreamOffset candidate : candidates) {
            draft.state()
                    .find(StreamOffset.class, candidate.id())
                    .filter(current -> current.tso() == candidate.tso())
                    .filter(current -> isDue(draft.state(), current, k))
                    .ifPresent(current -> draft.put(current.keptAliveAt(k)));
        }
    }

    /** Waiting for half the TTL keeps an idle stream from costing a catalog write in every round. */
    private static boolean isDue(CatalogState state, StreamOffset offset, long now) {
        Partition partition = state.get(Partition.class, offset.partitionId());
        Table.Changelog changelog = state.get(Table.class, partition.tableId()).changelog();
        long ageSeconds = (Tso.millis(now) - Tso.millis(offset.start())) / 1000;
        return changelog != null
                && offset.isReal()
                && partition.tso() <= offset.tso()
                && ageSeconds >= changelog.ttlSeconds() / 2;
    }
}
