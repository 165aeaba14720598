package io.tagus.fe.cluster.allocator;

import io.tagus.fe.cluster.allocator.model.Layout;
import io.tagus.fe.cluster.allocator.model.Move;
import io.tagus.fe.cluster.allocator.model.Waiting;
import java.util.List;

/**
 * Where a layout comes to rest if every move succeeds and no dead node comes back.
 *
 * @param moves in the order that they would be made
 * @param stuck the tablets that would still not be healthy, each with the reason
 */
public record Forecast(List<Move> moves, List<Waiting> stuck, Layout rest) {}
