package io.tagus.fe.catalog.change;

import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.Draft;
import java.util.List;
import java.util.Map;

/**
 * Retags backends, or switches their queries or loads. No table is consulted.
 *
 * @param backends addresses or ids
 */
public record ModifyNodes(List<String> backends, Map<String, String> properties) implements CatalogChange {
    @Override
    public void applyTo(Draft draft) {
        NodeAddress.resolve(draft.state(), backends).forEach(node -> draft.put(NodeProperties.apply(node, properties)));
    }
}
