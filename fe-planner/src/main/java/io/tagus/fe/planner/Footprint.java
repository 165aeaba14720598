package io.tagus.fe.planner;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Grant.Privilege;
import io.tagus.fe.catalog.model.Relation;
import io.tagus.fe.catalog.model.Repository;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.View;
import io.tagus.fe.planner.analysis.TableResolver;
import io.tagus.fe.planner.context.SessionFacts;
import io.tagus.fe.planner.context.SystemTable;
import io.tagus.fe.planner.context.SystemTables;
import io.tagus.fe.planner.scan.Slice;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * All that the planning of a query asked of the catalog and the session, with the answers. Another statement that gets the
 * same answers would make the same plan.
 */
public final class Footprint {
    private final List<Predicate<SystemTable.Reader>> findings = new ArrayList<>();
    private boolean lasting = true;
    private int tablets;

    /** False if the plan depends on what no later statement has, such as the time, a stream's offset or a system table. */
    public boolean isLasting() {
        return lasting;
    }

    /** How many its tables have, which is what it costs to keep and to check. */
    public int tablets() {
        return tablets;
    }

    /** Checks the reader's rights too. */
    public boolean holdsFor(SystemTable.Reader reader) {
        return lasting && findings.stream().allMatch(finding -> finding.test(reader));
    }

    TableResolver watching(TableResolver tables, CatalogState state) {
        return (reference, defaultDatabase, throughView) -> {
            TableResolver.Resolved resolved = tables.resolve(reference, defaultDatabase, throughView);
            String written = reference.name().database();
            String database = written != null ? written : defaultDatabase;
            if (database == null || database.equalsIgnoreCase(SystemTables.SCHEMA) || !reference.isCurrentRows()) {
                lasting = false;
            } else {
                note(state, database, reference.name().name(), throughView);
            }
            return resolved;
        };
    }

    SessionFacts watching(SessionFacts session) {
        return new Watched(session);
    }

    private void note(CatalogState state, String database, String name, boolean throughView) {
        Optional<Relation> relation = state.findRelation(database, name);
        findings.add(reader -> (throughView || reader.access().has(Privilege.SELECT, database, name))
                && reader.state().findRelation(database, name).equals(relation));
        if (relation.orElse(null) instanceof Table table) {
            List<Slice> slices = slices(state, table);
            tablets += slices.stream().mapToInt(slice -> slice.tablets().size()).sum();
            findings.add(reader -> slices(reader.state(), table).equals(slices));
            repository(state, table)
                    .ifPresent(source -> findings.add(
                            reader -> repository(reader.state(), table).equals(Optional.of(source))));
        } else {
            lasting &= relation.orElse(null) instanceof View;
        }
    }

    /** The plan of a mounted table holds the address and the keys of its repository. */
    private static Optional<Repository> repository(CatalogState state, Table table) {
        return state.mountOf(table).map(state::repositoryOf);
    }

    private static List<Slice> slices(CatalogState state, Table table) {
        return state.partitions(table).stream()
                .map(partition -> new Slice(partition, state.tablets(partition), null))
                .toList();
    }

    private final class Watched implements SessionFacts {
        private final SessionFacts session;

        Watched(SessionFacts session) {
            this.session = session;
        }

        private <T> T noted(Function<SessionFacts, T> question) {
            T answer = question.apply(session);
            findings.add(reader -> answer.equals(question.apply(reader.session())));
            return answer;
        }

        @Override
        public @Nullable String database() {
            return noted(facts -> Optional.ofNullable(facts.database())).orElse(null);
        }

        @Override
        public String sessionUser() {
            return noted(SessionFacts::sessionUser);
        }

        @Override
        public String currentUser() {
            return noted(SessionFacts::currentUser);
        }

        @Override
        public long connectionId() {
            return noted(SessionFacts::connectionId);
        }

        @Override
        public long lastInsertId() {
            return noted(SessionFacts::lastInsertId);
        }

        @Override
        public ZoneId timeZone() {
            return noted(SessionFacts::timeZone);
        }

        @Override
        public Instant now() {
            lasting = false;
            return session.now();
        }

        @Override
        public Constant systemVariable(String name, boolean global) {
            return noted(facts -> facts.systemVariable(name, global));
        }

        @Override
        public Constant userVariable(String name) {
            // It may be large, and is seldom the same twice.
            lasting = false;
            return session.userVariable(name);
        }

        @Override
        public List<Constant> parameters() {
            return noted(SessionFacts::parameters);
        }

        @Override
        public void warn(String message) {
            lasting = false;
            session.warn(message);
        }
    }
}
