package io.tagus.fe.planner.fragment;

import io.tagus.fe.catalog.model.Node;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the backend that yields a query's rows must be.
 *
 * @param writes whether it also writes them, and so must take loads
 * @param preferredIds backends that would spare the write a copy
 * @param required the one that holds an input which no other can read
 */
public record RootRule(
        boolean writes, Set<Long> preferredIds, @Nullable Node required) {
    public static final RootRule ANY = new RootRule(false, Set.of(), null);
}
