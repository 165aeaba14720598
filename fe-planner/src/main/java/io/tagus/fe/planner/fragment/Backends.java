package io.tagus.fe.planner.fragment;

import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.rights.Groups;
import java.util.List;
import java.util.Set;

/**
 * The cluster as one user's statement finds it.
 *
 * @param all every backend, those outside the groups too. Of two that are equally good, the earlier is chosen
 */
public record Backends(Groups groups, List<State> all) {
    /**
     * A backend right now.
     *
     * @param load the queries running on it
     * @param failures the attempts at this statement that it made fail
     * @param damagedTabletIds the tablets in which those attempts found one of its files missing or corrupt
     */
    public record State(Node node, boolean alive, int load, int failures, Set<Long> damagedTabletIds) {}
}
