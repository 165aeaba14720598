package io.tagus.fe.engine.write.files;

import io.tagus.fe.cluster.repair.WritePath;
import java.util.List;

/** Lets repair keep in step with writes and with file collection. */
public record RepairAccess(Turns turns, FileCollector collector) implements WritePath {
    @Override
    public void awaitCollection() {
        collector.awaitRound();
    }

    @Override
    public void inTurn(long partitionId, Runnable work) {
        try (Turns.Held turn = turns.none()) {
            turn.take(List.of(partitionId), () -> {});
            work.run();
        }
    }
}
