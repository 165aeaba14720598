package io.tagus.fe.catalog.change;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.Node;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Registers data backends by address. */
public record AddNodes(List<String> addresses, Map<String, String> properties) implements CatalogChange {
    @Override
    public void applyTo(Draft draft) {
        for (String text : addresses) {
            NodeAddress address = NodeAddress.parse(text);
            if (address.find(draft.state()).isPresent()) {
                throw ErrorCode.INVALID.error(
                        "Backend '%s' already exists. Use ALTER SYSTEM MODIFY BACKEND to change it.", text);
            }
            Node node = new Node(
                    draft.newId(),
                    address.host(),
                    address.port(),
                    Node.DEFAULT_GROUP,
                    Set.of(Node.Role.DATA),
                    false,
                    false,
                    null);
            draft.put(NodeProperties.apply(node, properties));
        }
    }
}
