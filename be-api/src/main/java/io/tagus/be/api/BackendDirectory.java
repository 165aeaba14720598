package io.tagus.be.api;

import io.tagus.be.api.node.BackendAddress;

/** Finds the backend at an address, for a frontend or a peer. */
@FunctionalInterface
public interface BackendDirectory {
    /** @throws io.tagus.common.TagusException BACKEND_FAILED, if no backend can be reached there */
    Backend at(BackendAddress address);
}
