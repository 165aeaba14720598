package io.tagus.fe.catalog.change;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.property.Names;
import io.tagus.fe.catalog.property.PropertyValues;
import java.util.Map;

/** The properties of a backend. */
final class NodeProperties {
    static final String LOCATION = "tag.location";
    static final String DISABLE_QUERY = "disable_query";
    static final String DISABLE_LOAD = "disable_load";

    private NodeProperties() {}

    static Node apply(Node node, Map<String, String> properties) {
        String group = node.group();
        boolean queryDisabled = node.queryDisabled();
        boolean loadDisabled = node.loadDisabled();
        for (Map.Entry<String, String> property : properties.entrySet()) {
            switch (property.getKey()) {
                case LOCATION -> group = Names.checkGroup(property.getValue().strip());
                case DISABLE_QUERY -> queryDisabled = PropertyValues.flag(DISABLE_QUERY, property.getValue());
                case DISABLE_LOAD -> loadDisabled = PropertyValues.flag(DISABLE_LOAD, property.getValue());
                default -> throw refuse(property.getKey());
            }
        }
        return new Node(
                node.id(),
                node.host(),
                node.port(),
                group,
                node.roles(),
                queryDisabled,
                loadDisabled,
                node.embeddedName(),
                node.decommissioning());
    }

    private static TagusException refuse(String key) {

        return ErrorCode.INVALID.error(
                "unknown properties: %s. A backend takes %s, %s and %s.", key, LOCATION, DISABLE_QUERY, DISABLE_LOAD);
    }
}
