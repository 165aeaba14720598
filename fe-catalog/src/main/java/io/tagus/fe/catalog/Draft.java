package io.tagus.fe.catalog;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Binned;
import io.tagus.fe.catalog.model.ColocationGroup;
import io.tagus.fe.catalog.model.ColocationMember;
import io.tagus.fe.catalog.model.Entity;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The catalog as one change edits it. It notes the rows touched, so that only those are saved. */
public final class Draft {

    private final Set<Long> touched = new LinkedHashSet<>();
    private CatalogState state;
    private long tso;
    private long lastId;

    public Draft(CatalogState base, long tso, long lastId) {
        this.state = base;
        this.tso = tso;
        this.lastId = lastId;
    }

    /** The catalog with every earlier commit, published or not, and this change's edits so far. */
    public CatalogState state() {
        return state;
    }

    /** This commit's TSO: above that of every commit in {@link #state}, and below that of every later one. */
    public long tso() {
        return tso;
    }

    /** Puts this commit, and so every later one, above a TSO from another cluster. Call it before reading {@link #tso}. */
    public void follow(long foreignTso) {
        tso = Math.max(tso, foreignTso + 1);
    }

    public long newId() {
        return ++lastId;
    }

    /** Adds an entity, or replaces the one with its id. Its owners must exist. */
    public void put(Entity entity) {
        for (long owner : entity.owners()) {
            if (owner != Entity.ROOT && state.get(Entity.class, owner) instanceof Binned binned) {
                throw ErrorCode.CONFLICT.error(
                        "%s %s was dropped while the statement ran. Run it again.",
                        binned.entity().getClass().getSimpleName(), owner);
            }
        }
        state = state.with(entity);
        touched.add(entity.id());
    }

    /**
     * Removes an entity, and all that it owns. A colocation group goes with its last member. An entity that has gone
     * into the recycle bin since the caller saw it stays there.
     */
    public void remove(Entity entity) {
        if (!(entity instanceof Binned) && state.find(Binned.class, entity.id()).isPresent()) {
            return;
        }
        state.ownedBy(entity.id(), Entity.class).forEach(this::remove);
        state.find(Entity.class, entity.id()).ifPresent(current -> {
            state = state.without(current);
            touched.add(current.id());
        });
        if (entity instanceof ColocationMember member && !state.ownsAny(member.groupId())) {
            state.find(ColocationGroup.class, member.groupId()).ifPresent(this::remove);
        }
    }

    /** Makes these the only entities. They must include each other's owners. */
    public void replaceAll(List<Entity> entities) {
        CatalogState before = state;
        state = CatalogState.EMPTY;
        for (Entity entity : entities) {
            state = state.with(entity);
        }
        Stream.concat(before.entities().stream(), entities.stream())
                .map(Entity::id)
                .filter(id -> !before.find(Entity.class, id).equals(state.find(Entity.class, id)))
                .forEach(touched::add);
    }

    long lastId() {
        return lastId;
    }

    Set<Long> touched() {
        return touched;
    }
}
