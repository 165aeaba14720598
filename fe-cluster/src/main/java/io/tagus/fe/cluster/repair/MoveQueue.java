package io.tagus.fe.cluster.repair;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.cluster.allocator.model.Move;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The moves of the latest plan that wait for a slot on their backends. Only the scheduler's thread uses it. */
final class MoveQueue {
    private enum Work {
        RECEIVE,
        SEND,
        CHECK
    }

    private record Slot(long backendId, Work work) {}

    private record Entry(Move move, List<Slot> slots) {}

    private final Mover mover;
    private final MoveBoard board;
    private final Map<Long, List<Slot>> heldByTablet = new HashMap<>();
    private List<Entry> entries = List.of();

    MoveQueue(Mover mover) {
        this.mover = mover;
        this.board = mover.board();
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    /** Replaces the waiting moves, so that none outlives its reason, or keeps a more urgent one back. */
    void replace(CatalogState catalog, List<Move> moves) {
        entries = moves.stream()
                .map(move -> new Entry(move, slots(catalog, move)))
                .toList();
        board.queue(moves);
    }

    /** Marks as running, and returns, the first moves whose backends each have a slot free. */
    List<Move> takeReady(int slotsPerBackend, int mostRunning) {
        heldByTablet
                .keySet()
                .retainAll(board.running().stream()
                        .map(status -> status.move().tabletId())
                        .collect(Collectors.toSet()));
        Map<Slot, Integer> used = new HashMap<>();
        heldByTablet.values().forEach(slots -> slots.forEach(slot -> used.merge(slot, 1, Integer::sum)));
        List<Move> ready = new ArrayList<>();
        List<Entry> rest = new ArrayList<>();
        for (Entry entry : entries) {
            if (heldByTablet.size() < mostRunning
                    && entry.slots.stream().allMatch(slot -> used.getOrDefault(slot, 0) < slotsPerBackend)) {
                entry.slots.forEach(slot -> used.merge(slot, 1, Integer::sum));
                heldByTablet.put(entry.move.tabletId(), entry.slots);
                board.start(entry.move.tabletId());
                ready.add(entry.move);
            } else {
                rest.add(entry);
            }
        }
        entries = rest;
        return ready;
    }

    private List<Slot> slots(CatalogState catalog, Move move) {
        Slot target = new Slot(move.backendId(), Work.RECEIVE);
        Long sourceId = move.sourceId();
        return switch (move.action()) {
            case COPY -> sourceId == null ? List.of(target) : List.of(target, new Slot(sourceId, Work.SEND));
            case DROP ->
                mover.witnesses(catalog.get(Tablet.class, move.tabletId()), move.backendId()).stream()
                        .map(id -> new Slot(id, Work.CHECK))
                        .toList();
        };
    }
}
