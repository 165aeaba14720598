package io.tagus.fe.catalog.change;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.NodeTags;
import io.tagus.fe.catalog.property.Names;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Sets tags other than the location. An empty value removes one.
 *
 * @param backends addresses or ids
 * @param tags by type
 */
public record TagNodes(List<String> backends, Map<String, String> tags) implements CatalogChange {
    private static final String PREFIX = "tag.";
    private static final Pattern TYPE = Pattern.compile("[a-z][a-z0-9_]{0,32}");

    /** Removes those tags from a backend's properties, and gives them by type. */
    public static Map<String, String> take(Map<String, String> properties) {
        Map<String, String> tags = new TreeMap<>();
        for (String key : List.copyOf(properties.keySet())) {
            if (key.startsWith(PREFIX) && !key.equals(NodeProperties.LOCATION)) {
                tags.put(key.substring(PREFIX.length()), properties.remove(key).strip());
            }
        }
        return tags;
    }

    @Override
    public void applyTo(Draft draft) {
        for (Node node : NodeAddress.resolve(draft.state(), backends)) {
            SortedMap<String, String> next = new TreeMap<>();
            for (NodeTags old : draft.state().ownedBy(node.id(), NodeTags.class)) {
                next.putAll(old.tags());
                draft.remove(old);
            }
            tags.forEach((type, value) ->
                    next.compute(checkType(type), (key, old) -> value.isEmpty() ? null : Names.checkGroup(value)));
            if (!next.isEmpty()) {
                draft.put(new NodeTags(draft.newId(), node.id(), next));
            }
        }
    }

    private static String checkType(String type) {
        if (!TYPE.matcher(type).matches()) {
            throw ErrorCode.INVALID.error(
                    "Invalid tag type format: '%s'. A type is a small letter, then up to 32 small letters, digits or underscores.",
                    type);
        }
        return type;
    }
}
