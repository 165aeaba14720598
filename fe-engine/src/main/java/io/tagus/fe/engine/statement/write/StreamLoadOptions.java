package io.tagus.fe.engine.statement.write;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.SystemVariables;
import io.tagus.fe.engine.session.Variables;
import io.tagus.fe.parser.SqlParser;
import io.tagus.fe.parser.node.ObjectName;
import io.tagus.fe.parser.statement.WriteStatement;
import io.tagus.fe.parser.statement.WriteStatement.Assignment;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Reads the headers of a Stream Load as the clauses of LOAD DATA. One that would have no effect is refused. */
final class StreamLoadOptions {
    private static final List<String> PROPERTIES = List.of(
            "enclose", "escape", "encoding", "compress_type", "max_filter_ratio", "strict_mode", "trim_double_quotes");
    private static final List<String> CLAUSES = List.of(
            "label",
            "format",
            "column_separator",
            "line_delimiter",
            "skip_lines",
            "columns",
            "where",
            "partitions",
            "temporary_partitions",
            "timeout",
            "timezone",
            "two_phase_commit",
            "comment");
    /** These tune how Doris runs a load, and change no row. */
    private static final Set<String> HINTS = Set.of(
            "exec_mem_limit",
            "load_to_single_tablet",
            "send_batch_parallelism",
            "memtable_on_sink_node",
            "load_stream_per_node",
            "enable_profile");

    /** Features that Tagus lacks, each with the value that turns it off. */
    private static final Map<String, String> OFF = Map.of("group_commit", "off_mode");

    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:[xX]((?:[0-7]\\p{XDigit}){1,50})|([tnr]))");
    private static final Pattern COLUMN = Pattern.compile("(?s)(`[^`]+`|[^\\s=`]+)\\s*(?:=(.+))?");

    private final SqlParser parser = new SqlParser();
    private final Map<String, String> options;

    StreamLoadOptions(Map<String, String> options) {
        this.options = options;
        options.forEach((name, value) -> {
            if (!PROPERTIES.contains(name)
                    && !CLAUSES.contains(name)
                    && !HINTS.contains(name)
                    && !JsonOptions.HEADERS.contains(name)
                    && !KeyOptions.HEADERS.contains(name)
                    && !value.equalsIgnoreCase(OFF.get(name))) {
                throw ErrorCode.UNSUPPORTED.error(
                        "The header %s is not supported. Stream Load takes %s, %s, %s, %s.",
                        name,
                        String.join(", ", CLAUSES),
                        String.join(", ", PROPERTIES),
                        String.join(", ", JsonOptions.HEADERS),
                        String.join(", ", KeyOptions.HEADERS));
            }
        });
    }

    void applyTo(Execution execution) {
        Variables variables = execution.session().variables();
        if (options.containsKey("timezone")) {
            variables.set(SystemVariables.TIME_ZONE, options.get("timezone"));
        }
        Duration timeout = timeout(execution);
        execution.limitTime(
                timeout, "timeout, the load ran longer than " + timeout.toSeconds() + " s. Raise the header timeout.");
    }

    Duration timeout(Execution execution) {
        return Duration.ofSeconds(
                number("timeout", execution.session().variables().number(SystemVariables.INSERT_TIMEOUT)));
    }

    boolean twoPhase() {
        return LoadFormat.flag("two_phase_commit", options.getOrDefault("two_phase_commit", "false"));
    }

    LoadRequest request(ObjectName name, Table table) {
        String format = options.getOrDefault("format", "csv").toLowerCase(Locale.ROOT);
        checkFit(format);
        return new LoadRequest(
                table,
                asLoadData(name, table),
                where(),
                format.equals("json") ? JsonOptions.of(options) : null,
                format.equals("parquet"),
                new KeyOptions(options).mode(table));
    }

    private void checkFit(String format) {
        boolean json = format.equals("json");
        List<String> unfit = new ArrayList<>(json ? List.of() : JsonOptions.HEADERS);
        if (json || format.equals("parquet")) {
            unfit.addAll(List.of("enclose", "escape", "skip_lines"));
            if (Boolean.parseBoolean(options.get("trim_double_quotes"))) {
                unfit.add("trim_double_quotes");
            }
        }
        if (format.equals("parquet")) {
            unfit.add("encoding");
            if (!options.getOrDefault("compress_type", "plain").equalsIgnoreCase("plain")) {
                unfit.add("compress_type");
            }
        }
        for (String name : unfit) {
            if (options.containsKey(name)) {
                throw ErrorCode.INVALID.error(
                        "The header %s does not go with the format %s. Remove it, or change the header format.",
                        name, format);
            }
        }
        if (json && !Objects.requireNonNullElse(delimiter("line_delimiter"), "").isBlank()) {
            throw ErrorCode.UNSUPPORTED.error(
                    "With the format json, a line_delimiter other than white space is not supported");
        }
    }

    private @Nullable SqlNode where() {
        String text = options.getOrDefault("where", "");
        return text.isEmpty() ? null : expression("where", text);
    }

    private WriteStatement.LoadData asLoadData(ObjectName name, Table table) {
        List<String> fields = new ArrayList<>();
        List<Assignment> assignments = new ArrayList<>();
        for (String item : items("columns")) {
            Matcher column = COLUMN.matcher(item);
            if (!column.matches()) {
                throw ErrorCode.SYNTAX.error(
                        "The header columns has '%s', which is neither a name nor name = expression", item);
            }
            if (column.group(2) == null) {
                fields.add(unquote(item));
            } else {
                assignments.add(new Assignment(unquote(column.group(1)), expression("columns", column.group(2))));
            }
        }
        List<String> hidden = items("hidden_columns");
        List<Assignment> implied = new KeyOptions(options).assignments(table, text -> expression("delete", text));
        if (fields.isEmpty() && !(hidden.isEmpty() && implied.isEmpty())) {
            table.schema().visibleColumns().forEach(column -> fields.add(column.name()));
        }
        fields.addAll(hidden);
        assignments.addAll(implied);
        boolean temporary = options.containsKey("temporary_partitions");
        if (temporary && options.containsKey("partitions")) {
            throw ErrorCode.INVALID.error("Give the header partitions or temporary_partitions, not both");
        }
        Map<String, String> properties = new HashMap<>(options);
        properties.keySet().retainAll(PROPERTIES);
        return new WriteStatement.LoadData(
                true,
                "",
                false,
                name,
                items(temporary ? "temporary_partitions" : "partitions").stream()
                        .map(StreamLoadOptions::unquote)
                        .toList(),
                temporary,
                null,
                delimiter("column_separator"),
                null,
                null,
                delimiter("line_delimiter"),
                skippedLines(),
                withPlaceholders(fields, assignments, table),
                assignments,
                properties);
    }

    /** A field that nothing uses is skipped, unless a column is left without a value: then its name may be a slip. */
    private List<String> withPlaceholders(List<String> fields, List<Assignment> assignments, Table table) {
        Set<String> filled = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        filled.addAll(fields);
        assignments.forEach(assignment -> filled.add(assignment.column()));
        Set<String> used = LoadMapping.usedFields(assignments, where());
        Optional<String> unfilled = table.schema().visibleColumns().stream()
                .filter(column -> !column.isGenerated())
                .map(column -> column.name())
                .filter(column -> !filled.contains(column))
                .findFirst();
        List<String> named = new ArrayList<>();
        for (String field : fields) {
            boolean spare = !field.startsWith("@")
                    && !used.contains(field)
                    && Targets.findColumn(table, field).isEmpty();
            if (spare && unfilled.isPresent()) {
                throw ErrorCode.UNKNOWN_COLUMN.error(
                        "Unknown column '%s' in table '%s', and column '%s' gets no value. To skip a field, write @%s in the header columns.",
                        field, table.name(), unfilled.get(), field);
            }
            named.add(spare ? "@" + field : field);
        }
        return named;
    }

    private long skippedLines() {
        String format = options.getOrDefault("format", "csv");
        long header =
                switch (format.toLowerCase(Locale.ROOT)) {
                    case "csv", "json", "parquet" -> 0;
                    case "csv_with_names" -> 1;
                    case "csv_with_names_and_types" -> 2;
                    default ->
                        throw ErrorCode.UNSUPPORTED.error(
                                "The format '%s' is not supported. Use parquet, json, csv, csv_with_names or csv_with_names_and_types.",
                                format);
                };
        if (header > 0 && number("skip_lines", 0) > 0) {
            throw ErrorCode.INVALID.error(
                    "skip_lines cannot go with the format %s. Use the format csv, and count the header in skip_lines.",
                    format);
        }
        return header + number("skip_lines", 0);
    }

    private long number(String name, long otherwise) {
        String value = options.get(name);
        if (value != null && !value.matches("\\d{1,9}")) {
            throw ErrorCode.INVALID.error(
                    "The header %s must be a whole number of up to 9 digits, not '%s'", name, value);
        }
        return value == null ? otherwise : Long.parseLong(value);
    }

    /** A header cannot hold control characters, so they are spelled as {@code \t}, {@code \n}, {@code \r} or in hex. */
    private @Nullable String delimiter(String name) {
        String value = options.get(name);
        if (value == null) {
            return null;
        }
        if (value.isEmpty()) {
            throw ErrorCode.INVALID.error("The header %s is empty. Write a tab as \\t, and a space as \\x20.", name);
        }
        return ESCAPE.matcher(value)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) == null
                                ? escape.group().translateEscapes()
                                : new String(HexFormat.of().parseHex(escape.group(1)), StandardCharsets.US_ASCII)));
    }

    private SqlNode expression(String header, String text) {
        try {
            return parser.parseExpression(text);
        } catch (TagusException e) {
            throw e.code().causedBy(e, "In the header %s, at '%s': %s", header, text.strip(), e.getMessage());
        }
    }

    /** Splits a header at the commas that are outside quotes and parentheses. */
    private List<String> items(String header) {
        String text = options.getOrDefault(header, "");
        List<String> items = new ArrayList<>();
        int start = 0;
        int depth = 0;
        char quote = 0;
        boolean escaped = false;
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (quote != 0) {
                quote = next == quote && !escaped ? 0 : quote;
                escaped = !escaped && next == '\\' && quote != '`';
            } else if ("'\"`".indexOf(next) >= 0) {
                quote = next;
            } else if (next == '(' || next == ')') {
                depth += next == '(' ? 1 : -1;
            } else if (next == ',' && depth == 0) {
                items.add(text.substring(start, i).strip());
                start = i + 1;
            }
        }
        if (!text.isEmpty()) {
            items.add(text.substring(start).strip());
        }
        return items;
    }

    private static String unquote(String name) {
        return name.replaceFirst("^`(.+)`$", "$1");
    }
}
