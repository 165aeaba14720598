package io.tagus.fe.catalog.change;

import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.Draft;
import java.util.List;

/**
 * Starts or cancels the emptying of backends. Repair does the rest.
 *
 * @param backends addresses or ids
 */
public record MarkDecommissioning(List<String> backends, boolean decommissioning) implements CatalogChange {
    @Override
    public void applyTo(Draft draft) {
        NodeAddress.resolve(draft.state(), backends)
                .forEach(node -> draft.put(node.withDecommissioning(decommissioning)));
    }
}
