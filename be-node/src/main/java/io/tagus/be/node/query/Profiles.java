package io.tagus.be.node.query;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.tagus.be.api.file.TabletFiles;
import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.Input;
import io.tagus.be.api.query.Profile;
import io.tagus.be.node.duck.Task;
import io.tagus.common.ErrorCode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Has DuckDB run a fragment with its profiler on, and keeps what a user may see of the report. */
public final class Profiles {
    private static final ObjectMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(Integer.MAX_VALUE)
                            .build())
                    .build())
            .build();
    private static final Pattern HOT_COPY = Pattern.compile("_hot\\d+\\.");
    private static final Set<String> WRAPPERS = Set.of("RESULT_COLLECTOR", "EXPLAIN_ANALYZE");

    /** By the SELECT that reads an input, a tablet of that input. */
    private final Map<String, Long> tablets = new LinkedHashMap<>();

    private Profiles() {}

    /** @param inputSql gives the SELECT that reads an input */
    public static Profile run(Task task, Fragment fragment, Function<Input, String> inputSql) {
        Profiles profiles = new Profiles();
        String select = FragmentSql.select(fragment, input -> {
            String sql = inputSql.apply(input);
            firstTablet(input).ifPresent(tablet -> profiles.tablets.put(sql, tablet.tabletId()));
            return sql;
        });
        String report = task.list("EXPLAIN (ANALYZE, FORMAT json) " + select, row -> row.getString(2))
                .get(0);
        try {
            JsonNode top = JSON.readTree(report).path("operator").path(0);
            while (WRAPPERS.contains(top.path("type").asText())) {
                top = top.path("children").path(0);
            }
            return profiles.read(top);
        } catch (JsonProcessingException e) {
            throw ErrorCode.INTERNAL.causedBy(e, "The query's profile cannot be read");
        }
    }

    private static Optional<TabletFiles> firstTablet(Input input) {
        if (input instanceof Input.Remote remote) {
            return firstTablet(remote.scan());
        }
        if (input instanceof Input.Changes changes) {
            return changes.ranges().stream().map(Input.ChangeRange::tablet).findFirst();
        }
        return input instanceof Input.Scan scan ? scan.tablets().stream().findFirst() : Optional.empty();
    }

    /** DuckDB adds many projections of its own, so a run of them shows as one. */
    private Profile read(JsonNode node) {
        List<Profile> inputs = new ArrayList<>();
        node.path("children").forEach(child -> inputs.add(read(child)));
        String type = node.path("type").asText("EMPTY_RESULT");
        JsonNode details = node.path("extra_info");
        long rows = rows(type, node, inputs);
        long nanos = Math.round(node.path("timing").asDouble() * 1e9);
        if (type.equals("TABLE_SCAN")) {
            return scan(details, rows, nanos);
        }
        if (type.equals("PROJECTION")
                && inputs.size() == 1
                && inputs.get(0).operator().equals(type)) {
            return new Profile(
                    type, 0, rows, nanos + inputs.get(0).nanos(), inputs.get(0).inputs());
        }
        String join = details.path("Join Type").asText();
        return new Profile(
                (join.isEmpty() ? type : type + " (" + join + ")").replace('_', ' '), 0, rows, nanos, inputs);
    }

    /** DuckDB counts none for the operators that only pass rows on. */
    private static long rows(String type, JsonNode node, List<Profile> inputs) {
        if (type.equals("UNION")) {
            return inputs.stream().mapToLong(Profile::rows).sum();
        }
        return (type.equals("CTE") && !inputs.isEmpty())
                ? inputs.get(inputs.size() - 1).rows()
                : node.path("intermediate_rows").asLong();
    }

    private Profile scan(JsonNode details, long rows, long nanos) {
        Matcher copy = HOT_COPY.matcher(details.path("Table").asText());
        if (copy.lookingAt()) {
            return new Profile("SCAN (HOT COPY)", tabletOf(copy.group()), rows, nanos, List.of());
        }
        String file = details.path("Filename(s)").asText().split(", ", 2)[0];
        return file.isEmpty()
                ? new Profile("ROWS", 0, rows, nanos, List.of())
                : new Profile("SCAN (FILES)", tabletOf(file), rows, nanos, List.of());
    }

    private long tabletOf(String source) {
        return tablets.entrySet().stream()
                .filter(input -> input.getKey().contains(source))
                .mapToLong(Map.Entry::getValue)
                .findFirst()
                .orElse(0);
    }
}
