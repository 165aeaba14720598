package io.tagus.fe.cluster.repair;

import io.tagus.common.ErrorCode;
import io.tagus.fe.cluster.allocator.model.Activity;
import io.tagus.fe.cluster.allocator.model.Failure;
import io.tagus.fe.cluster.allocator.model.Move;
import io.tagus.fe.cluster.allocator.model.Plan;
import io.tagus.fe.cluster.repair.MoveStatus.Progress;
import io.tagus.fe.cluster.repair.MoveStatus.State;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The moves that wait, run and have ended, and the tablets that an operator wants first. It is kept in memory only. */
public final class MoveBoard {
    private static final int HISTORY = 1000;

    private static final long FIRST_PAUSE_MILLIS = 2_000;
    private static final int MOST_DOUBLINGS = 6;
    /** How long after its pause a failure still counts against the backend. */
    private static final long MEMORY_MILLIS = 300_000;

    private static final long LONGEST_WAIT_MILLIS = 1_000;

    private record Failures(int count, long retryAtMillis, String error) {}

    private final Clock clock;
    /** Both by tablet, which has one move at a time. */
    private Map<Long, MoveStatus> pending = new LinkedHashMap<>();

    private final Map<Long, MoveStatus> running = new LinkedHashMap<>();

    private final Deque<MoveStatus> history = new ArrayDeque<>();
    private final Set<Long> urgent = new HashSet<>();
    /** By tablet, and then by backend. */
    private final Map<Long, Map<Long, Failures>> failures = new HashMap<>();

    private long outcomes;

    public MoveBoard(Clock clock) {
        this.clock = clock;
    }

    /** The moves that wait for a slot on their backends, the next first. */
    public synchronized List<MoveStatus> pending() {
        return List.copyOf(pending.values());
    }

    public synchronized List<MoveStatus> running() {
        return List.copyOf(running.values());
    }

    /** The latest moves that have ended, the newest first. */
    public synchronized List<MoveStatus> history() {
        return List.copyOf(history);
    }

    /** Puts the repair of tablets before all other, with no delay and no regard for earlier failures. */
    public synchronized void expedite(Collection<Long> tabletIds) {
        urgent.addAll(tabletIds);
        tabletIds.forEach(failures::remove);
    }

    public synchronized void cancelExpedite(Collection<Long> tabletIds) {
        tabletIds.forEach(urgent::remove);
    }

    public synchronized Set<Long> expedited() {
        return Set.copyOf(urgent);
    }

    /** The moves that run or wait. */
    public synchronized List<Move> open() {
        return Stream.concat(running.values().stream(), pending.values().stream())
                .map(MoveStatus::move)
                .toList();
    }

    /** The moves that have failed lately, by tablet and then by backend. */
    private Map<Long, Map<Long, Failure>> failures() {
        long now = clock.millis();
        Map<Long, Map<Long, Failure>> seen = new HashMap<>();
        failures.forEach((tabletId, byBackend) ->
                byBackend.forEach((backendId, failed) -> seen.computeIfAbsent(tabletId, id -> new HashMap<>())
                        .put(backendId, new Failure(failed.count, failed.retryAtMillis > now, failed.error))));
        return seen;
    }

    /** All that the allocator should know of earlier rounds. */
    public synchronized Activity activity() {
        return new Activity(open(), failures(), expedited());
    }

    /** The same for a plan that will replace the pending moves. */
    synchronized Activity activityWithoutPending() {
        return new Activity(running.values().stream().map(MoveStatus::move).toList(), failures(), expedited());
    }

    /** Forgets old failures, and tells whether any is left. */
    synchronized boolean hasFailures() {
        long forgotten = clock.millis() - MEMORY_MILLIS;
        failures.values().forEach(byBackend -> byBackend.values().removeIf(failed -> failed.retryAtMillis < forgotten));
        failures.values().removeIf(Map::isEmpty);
        return !failures.isEmpty();
    }

    /** A backend that has come back gets a fresh start. */
    synchronized void forgetFailuresOn(long backendId) {
        failures.values().forEach(byBackend -> byBackend.remove(backendId));
    }

    /** Ends the haste of the tablets that a plan found nothing wrong with. */
    synchronized void planned(Activity before, Plan plan) {

        Set<Long> healthy = new HashSet<>(before.urgent());
        before.running().forEach(move -> healthy.remove(move.tabletId()));
        plan.moves().forEach(move -> healthy.remove(move.tabletId()));
        plan.waiting().forEach(tablet -> healthy.remove(tablet.tabletId()));
        urgent.removeAll(healthy);
    }

    /** Replaces the pending moves. One that is planned again keeps its time of creation. */
    synchronized void queue(List<Move> moves) {
        Map<Long, MoveStatus> earlier = pending;
        Instant now = clock.instant();
        pending = new LinkedHashMap<>();
        for (Move move : moves) {
            MoveStatus same = earlier.get(move.tabletId());
            Instant created = same == null ? now : same.created();
            pending.put(
                    move.tabletId(),
                    new MoveStatus(move, State.PENDING, move.sourceId(), Progress.NONE, created, null, null, ""));
        }
    }

    synchronized void start(long tabletId) {
        running.put(tabletId, Objects.requireNonNull(pending.remove(tabletId)).startedAt(clock.instant()));
    }

    synchronized void readsFrom(long tabletId, long sourceId) {
        running.computeIfPresent(tabletId, (id, status) -> status.with(sourceId, status.progress()));
    }

    synchronized void progressed(long tabletId, Progress progress) {
        running.computeIfPresent(tabletId, (id, status) -> status.with(status.sourceId(), progress));
    }

    synchronized void end(long tabletId, State outcome, String error) {
        MoveStatus status = Objects.requireNonNull(running.remove(tabletId)).endedAt(clock.instant(), outcome, error);
        history.addFirst(status);
        if (history.size() > HISTORY) {
            history.removeLast();
        }
        long backendId = status.move().backendId();
        if (outcome == State.FAILED) {
            failures.computeIfAbsent(tabletId, id -> new HashMap<>()).compute(backendId, (id, last) -> {
                int earlier = last == null ? 0 : last.count;
                return new Failures(
                        earlier + 1, clock.millis() + (FIRST_PAUSE_MILLIS << Math.min(earlier, MOST_DOUBLINGS)), error);
            });
        } else if (outcome == State.FINISHED) {
            failures.computeIfPresent(tabletId, (id, byBackend) -> {
                byBackend.remove(backendId);
                return byBackend.isEmpty() ? null : byBackend;
            });
        }
        if (outcome != State.CANCELLED) {
            outcomes++;
        }
        notifyAll();
    }

    /** How many moves have finished or failed. A cancelled one does not count: planning again at once might repeat it. */
    synchronized long outcomes() {
        return outcomes;
    }

    /** Waits a moment for another outcome. Returns false if there is none, and no move that could have one. */
    synchronized boolean awaitOutcomeAfter(long seen) {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(LONGEST_WAIT_MILLIS);
        try {
            while (outcomes == seen && !running.isEmpty() && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ErrorCode.INTERRUPTED.causedBy(e, "Repair was interrupted");
        }
        return outcomes != seen || !running.isEmpty();
    }
}
