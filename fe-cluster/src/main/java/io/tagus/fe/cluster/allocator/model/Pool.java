package io.tagus.fe.cluster.allocator.model;

import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Tablet;

/** The kinds of tablet. Each kind is held by nodes with its role. */
public enum Pool {
    /** Tablets whose files are on their backends' disks. */
    LOCAL(Node.Role.DATA),
    /** Tablets that are read from a repository through a cache. */
    REMOTE(Node.Role.SEARCH);

    private final Node.Role role;

    Pool(Node.Role role) {
        this.role = role;
    }

    public static Pool of(Tablet tablet) {
        return tablet.mounted() ? REMOTE : LOCAL;
    }

    public boolean includes(Node node) {
        return node.roles().contains(role);
    }
}
