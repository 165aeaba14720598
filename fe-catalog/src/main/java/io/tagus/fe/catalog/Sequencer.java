package io.tagus.fe.catalog;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.model.Entity;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Validates, stamps, syncs and publishes every catalog change, in TSO order.
 *
 * <p>A change is <em>stamped</em> when it has been applied to the tip and has its TSO, and <em>published</em> once the
 * store has synced it. Changes see the tip; readers see only what is published. Whichever committer finds the store
 * idle saves all stamped changes at once, so concurrent commits share a sync.
 */
public final class Sequencer {
    private static final Logger LOG = LogManager.getLogger(Sequencer.class);

    private record Stamped(
            CatalogState state,
            CatalogStore.Ceilings ceilings,
            Set<Long> touched,
            CompletableFuture<@Nullable TagusException> failure) {}

    /** The identity of the catalog, and of this run as its writer. */
    public record Leadership(String clusterId, long epoch) {}

    /** Commits that became visible together, and the ids of the entities that they added, changed or removed. */
    public record Publication(CatalogState before, CatalogState after, List<Long> touched) {}

    private final List<Consumer<Publication>> listeners = new CopyOnWriteArrayList<>();
    private final CatalogStore store;
    private final Clock clock;
    /** Held while the store is in use. Taken before {@code this}, which guards the fields below. */
    private final Object storeLock = new Object();

    private final List<Stamped> unpublished = new ArrayList<>();
    private final Set<Snapshot> open = new HashSet<>();
    private Leadership leadership;
    private CatalogState published = CatalogState.EMPTY;
    private CatalogState tip = CatalogState.EMPTY;
    private long lastId;
    private long lastTso;
    /** Whether the store may hold a commit that {@link #published} lacks. */
    private boolean inDoubt;
    /** While in doubt, the TSO of the first such commit. */
    private long firstInDoubt;

    public Sequencer(CatalogStore store, Clock clock) {
        this.store = store;
        this.clock = clock;
        this.leadership = adopt(store.load());
    }

    public synchronized Leadership leadership() {
        return leadership;
    }

    /** The published catalog, for callers that read no files. */
    public synchronized CatalogState current() {
        return published;
    }

    /** The published catalog and its TSO, taken in one step, with its files pinned. */
    public synchronized Snapshot snapshot() {
        if (unpublished.isEmpty()) {
            lastTso = Math.max(lastTso, Tso.ofMillis(clock.millis()));
        }
        long now = unpublished.isEmpty() ? lastTso : unpublished.get(0).ceilings.tso() - 1;
        Snapshot snapshot = new Snapshot(published, inDoubt ? firstInDoubt - 1 : now, this::release);
        open.add(snapshot);
        return snapshot;
    }

    /** Another hold on the moment of a snapshot that is still open. */
    public synchronized Snapshot share(Snapshot held) {
        Snapshot snapshot = new Snapshot(held.state(), held.now(), this::release);
        open.add(snapshot);
        return snapshot;
    }

    /** Every catalog value whose files must be kept: the published one, those about to be, and those being read. */
    public synchronized Set<CatalogState> statesInUse() {
        if (inDoubt) {
            throw ErrorCode.STORAGE.error("The catalog store failed, so the files in use are not known");
        }
        Set<CatalogState> states = new LinkedHashSet<>(List.of(published));
        unpublished.forEach(stamped -> states.add(stamped.state));
        open.forEach(snapshot -> states.add(snapshot.state()));
        return states;
    }

    /** Applies a change, and returns its TSO once it is durable and visible. */
    public long commit(CatalogChange change) {
        if (isInDoubt()) {
            reload();
        }
        Stamped stamped = stamp(change);
        synchronized (storeLock) {
            if (!stamped.failure.isDone()) {
                publishStamped();
            }
        }
        TagusException failure = stamped.failure.join();
        if (failure != null) {
            throw failure;
        }
        return stamped.ceilings.tso();
    }

    /** Has a listener hear of each publication, in order. Commits wait for it, so it must be quick and commit nothing. */
    public void onPublished(Consumer<Publication> listener) {
        listeners.add(listener);
    }

    /** What a change would make of a catalog value. Nothing is stamped or saved, and its new ids will be given again. */
    public CatalogState suppose(CatalogState base, CatalogChange change) {
        Draft draft;
        synchronized (this) {
            draft = new Draft(base, lastTso + 1, lastId);
        }
        change.applyTo(draft);
        return draft.state();
    }

    private synchronized boolean isInDoubt() {
        return inDoubt;
    }

    private synchronized void release(Snapshot snapshot) {
        open.remove(snapshot);
    }

    private synchronized Stamped stamp(CatalogChange change) {
        if (inDoubt) {
            throw ErrorCode.STORAGE.error("The catalog store failed, and nothing was changed. See the server's log.");
        }
        Draft draft = new Draft(tip, Math.max(lastTso + 1, Tso.ofMillis(clock.millis())), lastId);
        change.applyTo(draft);
        tip = draft.state();
        lastId = draft.lastId();
        lastTso = draft.tso();
        Stamped stamped = new Stamped(
                tip, new CatalogStore.Ceilings(lastId, lastTso), draft.touched(), new CompletableFuture<>());
        unpublished.add(stamped);
        return stamped;
    }

    private void publishStamped() {
        List<Stamped> batch;
        synchronized (this) {
            batch = List.copyOf(unpublished);
        }
        try {
            save(batch);
        } catch (RuntimeException | Error e) {
            abandonStamped(e);
            return;
        }
        Publication publication = new Publication(
                current(),
                batch.get(batch.size() - 1).state,
                batch.stream().flatMap(stamped -> stamped.touched.stream()).toList());
        synchronized (this) {
            published = publication.after();
            unpublished.subList(0, batch.size()).clear();
        }
        try {
            listeners.forEach(listener -> listener.accept(publication));
        } catch (RuntimeException e) {
            LOG.error("A listener failed on a commit, which stands", e);
        } finally {
            batch.forEach(stamped -> stamped.failure.complete(null));
        }
    }

    private void save(List<Stamped> batch) {
        Stamped last = batch.get(batch.size() - 1);
        List<Entity> written = new ArrayList<>();
        List<Long> removed = new ArrayList<>();
        batch.stream()
                .flatMap(stamped -> stamped.touched.stream())
                .distinct()
                .forEach(id -> last.state.find(Entity.class, id).ifPresentOrElse(written::add, () -> removed.add(id)));
        if (!written.isEmpty() || !removed.isEmpty()) {
            store.save(new CatalogStore.Batch(last.ceilings, written, removed));
        }
    }

    /** Later changes were built on the ones that may not be saved, so all of them fail. */
    private void abandonStamped(Throwable cause) {
        LOG.error("Could not save the catalog; reloading it", cause);
        List<Stamped> abandoned;
        synchronized (this) {
            inDoubt = true;
            firstInDoubt = unpublished.get(0).ceilings.tso();
            abandoned = List.copyOf(unpublished);
            unpublished.clear();
        }
        try {
            reload();
        } catch (RuntimeException e) {
            LOG.error("Could not reload the catalog; the next commit will try again", e);
        } finally {
            abandoned.forEach(stamped -> stamped.failure.complete(ErrorCode.STORAGE.causedBy(
                    cause,
                    "The catalog could not be saved (%s). The statement may or may not have taken effect: "
                            + "check before you run it again.",
                    cause.getMessage())));
        }
    }

    private void reload() {
        synchronized (storeLock) {
            if (isInDoubt()) {
                CatalogStore.Loaded loaded = store.load();
                synchronized (this) {
                    leadership = adopt(loaded);
                    inDoubt = false;
                }
            }
        }
    }

    private Leadership adopt(CatalogStore.Loaded loaded) {
        CatalogState state = CatalogState.EMPTY;
        for (Entity entity : loaded.entities()) {
            state = state.with(entity);
        }
        published = state;
        tip = state;
        lastId = Math.max(lastId, loaded.ceilings().id());
        lastTso = Math.max(lastTso, loaded.ceilings().tso());
        return new Leadership(loaded.clusterId(), loaded.epoch());
    }
}
