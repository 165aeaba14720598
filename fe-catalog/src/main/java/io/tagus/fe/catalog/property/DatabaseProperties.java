package io.tagus.fe.catalog.property;

import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Database;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The properties of a database: defaults for the tables created later. An empty value unsets one. */
public final class DatabaseProperties {
    private DatabaseProperties() {}

    /** The allocation that the properties name, if they do. */
    public static Optional<Allocation> allocation(Map<String, String> changes) {
        Map<String, String> given = new HashMap<>(changes);
        given.values().removeIf(String::isBlank);
        return AllocationProperty.take(given);
    }

    public static Database apply(Database database, Map<String, String> changes) {
        Map<String, String> properties = new TreeMap<>(database.properties());
        Allocation allocation = database.allocation();
        List<String> unknown = new ArrayList<>();
        for (Map.Entry<String, String> change : changes.entrySet()) {
            String key = change.getKey();
            String value = change.getValue();
            if (AllocationProperty.KEYS.contains(key)) {
                allocation = allocation(changes).orElse(null);
            } else if (!ChangelogProperties.KEYS.contains(key) && !key.startsWith("binlog.")) {
                unknown.add(key);
            } else if (value.isBlank()) {
                properties.remove(key);
            } else if (ChangelogProperties.KEYS.contains(key)) {
                properties.put(key, ChangelogProperties.normalize(key, value));
            } else {
                TableProperties.checkHints(Map.of(key, value));
                properties.put(key, value);
            }
        }
        PropertyValues.refuseUnknown(
                unknown, "A database takes replication_allocation, replication_num and changelog.*.");
        return new Database(database.id(), database.name(), allocation, Collections.unmodifiableMap(properties));
    }
}
