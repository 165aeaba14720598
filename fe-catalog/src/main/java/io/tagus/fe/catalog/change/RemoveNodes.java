package io.tagus.fe.catalog.change;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.Node;
import java.util.List;

/**
 * Forgets backends that hold no replica.
 *
 * @param backends addresses or ids
 */
public record RemoveNodes(List<String> backends) implements CatalogChange {
    @Override
    public void applyTo(Draft draft) {
        for (Node node : NodeAddress.resolve(draft.state(), backends)) {
            int replicas = draft.state().replicaCount(node.id());
            if (replicas > 0) {
                throw ErrorCode.UNSUPPORTED.error(
                        "DROPP BACKEND of a backend with replicas is not supported: backend %s holds %s. "
                                + "Use DECOMMISSION BACKEND, which moves them away first.",
                        node.id(), replicas);
            }
            draft.remove(node);
        }
    }
}
