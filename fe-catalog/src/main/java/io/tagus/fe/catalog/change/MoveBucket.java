package io.tagus.fe.catalog.change;

import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.ColocationGroup;
import java.util.List;

/**
 * Gives one bucket of a colocation group other backends; repair then makes its tablets follow. It changes nothing if the
 * group is gone, or if the bucket is no longer where the caller saw it.
 */
public record MoveBucket(long groupId, int bucket, List<Long> from, List<Long> to) implements CatalogChange {
    @Override
    public void applyTo(Draft draft) {
        draft.state()
                .find(ColocationGroup.class, groupId)
                .filter(group -> group.bucketMap().get(bucket).equals(from))
                .ifPresent(group -> draft.put(group.withBucket(bucket, to)));
    }
}
