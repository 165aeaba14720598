package io.tagus.fe.catalog.model;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A backend of the cluster.
 *
 * @param group its {@code tag.location}
 * @param embeddedName the folder of a backend that runs inside the frontend; null for a separate process
 * @param decommissioning whether it is being emptied, to be dropped once it is
 */
public record Node(
        long id,
        String host,
        int port,
        String group,
        Set<Role> roles,
        boolean queryDisabled,
        boolean loadDisabled,
        @Nullable String embeddedName,
        boolean decommissioning)
        implements Entity {
    public static final String DEFAULT_GROUP = "default";

    /** Data nodes hold the replicas of tables; search nodes are for mounted snapshots. */
    public enum Role {
        DATA,
        SEARCH
    }

    /** A node that is in service. */
    public Node(
            long id,
            String host,
            int port,
            String group,
            Set<Role> roles,
            boolean queryDisabled,
            boolean loadDisabled,
            @Nullable String embeddedName) {
        this(id, host, port, group, roles, queryDisabled, loadDisabled, embeddedName, false);
    }

    public Node withDecommissioning(boolean next) {
        return new Node(id, host, port, group, roles, queryDisabled, loadDisabled, embeddedName, next);
    }

    public Node withRoles(Set<Role> next) {
        return new Node(
                id,
                host,
                port,
                group,
                Collections.unmodifiableSet(EnumSet.copyOf(next)),
                queryDisabled,
                loadDisabled,
                embeddedName,
                decommissioning);
    }

    public boolean isEmbedded() {
        return embeddedName != null;
    }

    public static Name nameKey(String host, int port) {
        return new Name(Node.class, ROOT, host + ":" + port);
    }

    @Override
    public Optional<Name> uniqueName() {
        return Optional.of(nameKey(host, port));
    }
}
