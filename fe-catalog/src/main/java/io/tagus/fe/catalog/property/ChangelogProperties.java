package io.tagus.fe.catalog.property;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Database;
import io.tagus.fe.catalog.model.Schema;
import io.tagus.fe.catalog.model.Table;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code changelog.*} properties of tables, and their defaults on databases. */
public final class ChangelogProperties {
    public static final String ENABLE = "changelog.enable";
    public static final String BEFORE_IMAGES = "changelog.need_historical_value";
    public static final String TTL = "changelog.ttl_seconds";
    public static final List<String> KEYS = List.of(ENABLE, BEFORE_IMAGES, TTL);

    private static final String DEFAULT_TTL = "86400";

    private ChangelogProperties() {}

    /** Checks the value of one of the {@link #KEYS}, and gives its usual spelling. */
    public static String normalize(String key, String text) {
        return key.equals(TTL) ? Long.toString(ttl(text)) : Boolean.toString(PropertyValues.flag(key, text));
    }

    /** The changelog of a new table. What its own properties leave out comes from its database's. */
    public static Table.@Nullable Changelog of(Map<String, String> own, Database database, Schema schema) {
        Map<String, String> merged = new HashMap<>(database.properties());
        merged.putAll(own);
        long ttl = ttl(merged.getOrDefault(TTL, DEFAULT_TTL));
        if (!flag(merged, ENABLE)) {
            if (own.containsKey(TTL) || flag(own, BEFORE_IMAGES)) {
                throw ErrorCode.INVALID.error(
                        "Property %s requires \"%s\" = \"true\"", own.containsKey(TTL) ? TTL : BEFORE_IMAGES, ENABLE);
            }
            return null;
        }
        if (schema.model() == Schema.KeyModel.AGGREGATE) {
            throw ErrorCode.INVALID.error(
                    "Only duplicate and mow table model support changelog. Set \"%s\" = \"false\", or use another key than AGGREGATE KEY.",
                    ENABLE);
        }
        if (schema.counter() != null) {
            throw ErrorCode.INVALID.error(
                    "A table with an AUTO_INCREMENT column does not support changelog. Set \"%s\" = \"false\", or give the values yourself.",
                    ENABLE);
        }
        if (!schema.keysLead()) {
            throw ErrorCode.INVALID.error(
                    "Key columns should be a ordered prefix of the schema in a table with a changelog. Put the columns of the PRIMARY KEY first.");
        }
        if (!PropertyValues.flag(
                        TableProperties.MERGE_ON_WRITE, own.getOrDefault(TableProperties.MERGE_ON_WRITE, "true"))
                && schema.isUnique()) {
            throw ErrorCode.INVALID.error(
                    "Only duplicate and mow table model support changelog. Leave out \"%s\" = \"false\".",
                    TableProperties.MERGE_ON_WRITE);
        }
        if (!schema.isUnique() && flag(own, BEFORE_IMAGES)) {
            throw ErrorCode.INVALID.error(
                    "Duplicate table model don't support record historical value: its rows are never replaced. "
                            + "Leave out %s, or use a UNIQUE KEY.",
                    BEFORE_IMAGES);
        }
        return new Table.Changelog(schema.isUnique() && flag(merged, BEFORE_IMAGES), ttl);
    }

    /** A table's changelog after ALTER TABLE SET. Only its TTL can change. */
    public static Table.@Nullable Changelog altered(Table table, Map<String, String> changes) {
        Table.Changelog changelog = table.changelog();
        checkUnchanged(changes, ENABLE, changelog != null);
        checkUnchanged(changes, BEFORE_IMAGES, changelog != null && changelog.beforeImages());
        String ttl = changes.get(TTL);
        if (ttl == null) {
            return changelog;
        }
        if (changelog == null) {
            throw ErrorCode.INVALID.error(
                    "%s can not be set because changelog is not enabled for table: %s", TTL, table.name());
        }
        return new Table.Changelog(changelog.beforeImages(), ttl(ttl));
    }

    /** The properties that give a new table this changelog, whatever its database's defaults are. */
    public static Map<String, String> describe(Table.@Nullable Changelog changelog) {
        Map<String, String> properties = new LinkedHashMap<>();
        properties.put(ENABLE, Boolean.toString(changelog != null));
        if (changelog != null) {
            properties.put(BEFORE_IMAGES, Boolean.toString(changelog.beforeImages()));
            properties.put(TTL, Long.toString(changelog.ttlSeconds()));
        }
        return properties;
    }

    /** Refuses the older way to ask for a changelog. */
    public static void refuseBinlogFormat(Map<String, String> properties) {
        if (properties.containsKey("binlog.format")) {
            throw ErrorCode.INVALID.error(
                    "Property binlog.format is no longer supported. Use \"%s\" = \"true\" instead.", ENABLE);
        }
    }

    static void checkUnchanged(Map<String, String> changes, String key, boolean current) {
        if (changes.containsKey(key) && flag(changes, key) != current) {
            throw ErrorCode.INVALID.error(
                    "Tables do not support change %s from %s to %s. Create a new table and copy the rows.",
                    key, current, !current);
        }
    }

    private static boolean flag(Map<String, String> properties, String key) {
        return PropertyValues.flag(key, properties.getOrDefault(key, "false"));
    }

    private static long ttl(String text) {
        long seconds = PropertyValues.number(TTL, text);
        if (seconds <= 0) {
            throw ErrorCode.INVALID.error("%s must be greater than 0, not %s", TTL, seconds);
        }
        return seconds;
    }
}
