package io.tagus.fe.engine.statement.cluster;

import io.tagus.fe.cluster.allocator.model.Move;
import org.jspecify.annotations.Nullable;

/**
 * A move as operators read it.
 *
 * @param from the backend that loses its replica; for a COPY, in which none does, the one that is read from
 */
record Route(Action action, @Nullable Long from, @Nullable Long to) {
    enum Action {
        COPY,
        MOVE,
        DROP
    }

    static Route of(Move move, @Nullable Long sourceId) {
        if (move.action() == Move.Action.DROP) {
            return new Route(Action.DROP, move.backendId(), null);
        }
        return move.replaces() == null
                ? new Route(Action.COPY, sourceId, move.backendId())
                : new Route(Action.MOVE, move.replaces(), move.backendId());
    }

    @Override
    public String toString() {
        return action + (from == null ? "" : " from backend " + from) + (to == null ? "" : " to backend " + to);
    }
}
