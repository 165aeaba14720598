package io.tagus.fe.engine.statement.view;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.MaterializedView.Definition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.property.ChangelogProperties;
import io.tagus.fe.catalog.property.DynamicSchedule;
import io.tagus.fe.catalog.property.PropertyValues;
import io.tagus.fe.catalog.property.SequenceColumn;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.view.ViewOptions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The properties in a statement: those that a materialized view keeps itself, and those of its storage. */
record ViewProperties(Map<String, String> own, Map<String, String> storage) {
    private static final Set<String> REFUSED = Set.of(
            "async_mv.query_rewrite.consistency_relaxed_tables",
            "enable_nondeterministic_function",
            "grace_period",
            "partition_date_format",
            "use_for_rewrite");

    static ViewProperties of(Map<String, String> given) {
        Map<String, String> own = new TreeMap<>();
        Map<String, String> storage = new TreeMap<>();
        given.forEach((key, value) -> {
            if (REFUSED.contains(key) || DynamicSchedule.isKey(key) || SequenceColumn.KEYS.contains(key)) {
                throw ErrorCode.UNSUPPORTED.error(
                        "Property %s is not supported on a materialized view. Leave it out.", key);
            }
            (ViewOptions.KEYS.contains(key) ? own : storage).put(key, value);
        });
        return new ViewProperties(own, storage);
    }

    /** A view's own properties with these set. An empty value takes one away. */
    Map<String, String> over(Map<String, String> present) {
        Map<String, String> merged = new TreeMap<>(present);
        merged.putAll(own);
        merged.values().removeIf(String::isBlank);
        return merged;
    }

    /** Those to create the storage with. Its key model is not the user's choice, so old values are kept where it needs them. */
    Map<String, String> forNewStorage(boolean unique) {
        Map<String, String> properties = new TreeMap<>(storage);
        // Or the storage would take its database's default.
        properties.putIfAbsent(ChangelogProperties.ENABLE, "false");
        if (PropertyValues.flag(ChangelogProperties.ENABLE, properties.getOrDefault(ChangelogProperties.ENABLE, ""))) {
            String key = ChangelogProperties.BEFORE_IMAGES;
            properties.put(
                    key, Boolean.toString(PropertyValues.flag(key, properties.getOrDefault(key, "true")) && unique));
        }
        return properties;
    }

    /** Refuses options that could have no effect on this view, and warns of an excluded table that it does not read. */
    static void check(Definition definition, boolean incremental, List<Table> tables, Execution execution) {
        ViewOptions options = ViewOptions.of(definition.properties());
        Predicate<String> unread =
                name -> tables.stream().noneMatch(table -> ViewOptions.names(name, execution.state(), table));
        options.excluded().stream()
                .filter(unread)
                .forEach(name -> execution.warn(
                        "%s names '%s', which the view does not read".formatted(ViewOptions.EXCLUDED, name)));
        options.windows().keySet().stream().filter(unread).findFirst().ifPresent(name -> {
            throw ErrorCode.INVALID.error("%s names '%s', which the view does not read", ViewOptions.WINDOWS, name);
        });
        if (!options.windows().isEmpty() && !incremental) {
            throw ErrorCode.INVALID.error(
                    "Property %s is only for a view with INCREMENTAL capability", ViewOptions.WINDOWS);
        }
        if (options.syncLimit() > 0 && definition.partitionBy() == null) {
            throw ErrorCode.INVALID.error("Property %s is only for a view with PARTITION BY", ViewOptions.SYNC_LIMIT);
        }
    }
}
