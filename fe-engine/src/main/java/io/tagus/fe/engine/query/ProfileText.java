package io.tagus.fe.engine.query;

import io.tagus.be.api.query.Profile;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.planner.QueryPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The lines that EXPLAIN ANALYZE adds for one run of a fragment. */
final class ProfileText {
    private final QueryPlan plan;
    private final List<String> lines = new ArrayList<>();

    ProfileText(QueryPlan plan) {
        this.plan = plan;
    }

    /** @param node null for the frontend */
    void add(String what, @Nullable Node node, Profile profile, long elapsedNanos) {
        String place = node == null ? "the frontend" : "backend %s, group %s".formatted(node.id(), node.group());
        lines.add("");
        lines.add("%s on %s: %s".formatted(what, place, figures(profile.rows(), elapsedNanos)));
        add(profile, 1);
    }

    List<String> lines() {
        return lines;
    }

    private void add(Profile profile, int depth) {
        String table = plan.tableOf(profile.tabletId())
                .map(name -> " " + name.replace("\n", "\\n"))
                .orElse("");
        lines.add("  ".repeat(depth) + profile.operator() + table + ": " + figures(profile.rows(), profile.nanos()));
        profile.inputs().forEach(input -> add(input, depth + 1));
    }

    private static String figures(long rows, long nanos) {
        return String.format(Locale.ROOT, "rows=%d time=%.1f ms", rows, nanos / 1e6);
    }
}
