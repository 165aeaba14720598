package io.tagus.fe.engine.system;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Tso;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Tablet;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How much partitions hold, counting one replica of each tablet.
 *
 * @param lastTso that of their latest commit, or {@link Partition#NO_TSO}
 */
public record Size(long rows, long bytes, long lastTso) {
    public static Size of(CatalogState state, List<Partition> partitions) {
        long rows = 0;
        long bytes = 0;
        long lastTso = Partition.NO_TSO;
        for (Partition partition : partitions) {
            lastTso = Math.max(lastTso, partition.tso());
            for (Tablet tablet : state.tablets(partition)) {
                rows += tablet.contents().liveRows();
                bytes += tablet.contents().bytes();
            }
        }
        return new Size(rows, bytes, lastTso);
    }

    public long bytesPerRow() {
        return rows == 0 ? 0 : bytes / rows;
    }

    public @Nullable LocalDateTime updatedAt(ZoneId zone) {
        return lastTso == Partition.NO_TSO ? null : Columns.time(Tso.millis(lastTso), zone);
    }
}
