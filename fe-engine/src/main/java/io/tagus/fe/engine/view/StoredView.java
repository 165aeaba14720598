package io.tagus.fe.engine.view;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.change.Colocation;
import io.tagus.fe.catalog.model.Database;
import io.tagus.fe.catalog.model.MaterializedView;
import io.tagus.fe.catalog.model.Relation;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.User;
import io.tagus.fe.catalog.property.AllocationProperty;
import io.tagus.fe.catalog.property.ChangelogProperties;
import io.tagus.fe.catalog.rights.Access;
import io.tagus.fe.catalog.stream.MaterializedViews;
import io.tagus.fe.engine.session.Session;
import io.tagus.fe.engine.session.Sessions;
import io.tagus.fe.engine.session.SystemVariables;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** A materialized view with its storage and its database, as statements and listings need it. */
public record StoredView(Database database, Table storage, MaterializedView view) {
    public static StoredView named(CatalogState state, String database, String name) {
        Relation relation = state.relation(database, name);
        Optional<StoredView> found = relation instanceof Table table ? of(state, table) : Optional.empty();
        return found.orElseThrow(() -> ErrorCode.INVALID.error("'%s.%s' is not a materialized view", database, name));
    }

    static StoredView of(CatalogState state, long storageId) {
        return of(state, state.get(Table.class, storageId)).orElseThrow();
    }

    /** The views of a database on which a user has any privilege. */
    static List<StoredView> visible(CatalogState state, Database database, Access access) {
        return state.ownedBy(database.id(), Table.class).stream()
                .filter(table -> access.canSee(database.name(), table.name()))
                .flatMap(table -> of(state, table).stream())
                .toList();
    }

    private static Optional<StoredView> of(CatalogState state, Table table) {
        return MaterializedViews.of(state, table).map(view -> new StoredView(state.databaseOf(table), table, view));
    }

    /** The BUILD and REFRESH clauses. */
    public String refreshClauses() {
        MaterializedView.Definition definition = view.definition();
        MaterializedView.Job job = view.job();
        String unscheduled = job.onCommit() ? "COMMIT" : "MANUAL";
        return "BUILD %s REFRESH %s ON %s"
                .formatted(
                        definition.deferred() ? "DEFERRED" : "IMMEDIATE",
                        definition.method().sql(),
                        job.schedule() == null ? unscheduled : "SCHEDULE " + describe(job.schedule()));
    }

    static String describe(MaterializedView.Schedule schedule) {
        String plural = schedule.unit().name();
        return "EVERY %s %s".formatted(schedule.every(), plural.substring(0, plural.length() - 1))
                + (schedule.starts() == null ? "" : " STARTS \"%s\"".formatted(schedule.starts()));
    }

    /** A session in which the query means what it did at CREATE. */
    Session session(Sessions sessions, User user) {
        String name = view.definition().defaultDatabase();
        Session session = sessions.background(user, name.isEmpty() ? null : name);
        session.variables().set(SystemVariables.TIME_ZONE, view.definition().timeZone());
        return session;
    }

    /** Those that would create it again. */
    public SortedMap<String, String> properties(CatalogState state) {
        SortedMap<String, String> properties = new TreeMap<>(storage.properties());
        properties.putAll(view.definition().properties());
        if (storage.changelog() != null) {
            properties.putAll(ChangelogProperties.describe(storage.changelog()));
        }
        properties.put(
                AllocationProperty.ALLOCATION, storage.defaultAllocation().toString());
        state.colocationGroupOf(storage).ifPresent(group -> properties.put(Colocation.PROPERTY, group.name()));
        return properties;
    }

    String jobName() {
        return "inner_mtmv_" + storage.id();
    }
}
