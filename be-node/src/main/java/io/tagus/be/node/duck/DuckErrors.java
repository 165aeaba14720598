package io.tagus.be.node.duck;

import io.tagus.be.api.query.DuckDbSql;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns DuckDB's errors into errors for a client, which hold neither a path nor generated SQL. */
final class DuckErrors {
    private static final Pattern ARROW_WRAPPING =
            Pattern.compile("(?s)\\[errno -?\\d+] CDataJniException\\{errno=-?\\d+, message=(.*)}");
    /** An error that a worker thread met between two fetches comes with this in front. */
    private static final String BETWEEN_FETCHES =
            "Invalid Input Error: Attempting to execute an unsuccessful or closed (?:pending )?query result\nError: ";

    private static final Pattern KIND_AND_TEXT =
            Pattern.compile("(?s)(?:" + BETWEEN_FETCHES + ")?([A-Za-z ]+) Error: (.*)");
    private static final Pattern RAISED = Pattern.compile("(?s)" + DuckDbSql.RAISED + "([A-Z_]+):(.*)");
    private static final Pattern SQL_EXCERPT = Pattern.compile("\n\nLINE \\d+: [^\n]*\n *\\^+\\s*$");
    private static final Pattern GENERATED_NAME = Pattern.compile(" when casting from source column .*");
    private static final Pattern OUT_OF_RANGE =
            Pattern.compile("(?i)out of range|overflow|to DECIMAL\\(\\d+,\\d+\\) fail");

    private final DuckDb.Limits limits;

    private final Consumer<String> onFileError;

    DuckErrors(DuckDb.Limits limits, Consumer<String> onFileError) {
        this.onFileError = onFileError;
        this.limits = limits;
    }

    TagusException translate(Exception failure) {
        String message = String.valueOf(failure.getMessage());
        Matcher wrapped = ARROW_WRAPPING.matcher(message);
        Matcher parts = KIND_AND_TEXT.matcher(wrapped.matches() ? wrapped.group(1) : message);
        if (!parts.matches()) {
            return internal(failure, "unknown");
        }
        String text = SQL_EXCERPT.matcher(parts.group(2)).replaceFirst("");
        return raised(text).orElseGet(() -> classify(failure, parts.group(1), text));
    }

    private static Optional<TagusException> raised(String text) {
        Matcher raised = RAISED.matcher(text);
        if (!raised.matches()) {
            return Optional.empty();
        }
        return Arrays.stream(ErrorCode.values())
                .filter(code -> code.name().equals(raised.group(1)))
                .findFirst()
                .map(code -> code.error("%s", raised.group(2)));
    }

    private TagusException classify(Exception failure, String kind, String text) {
        if (text.startsWith("Max expression depth limit")) {
            return ErrorCode.LIMIT_EXCEEDED.causedBy(failure, "The query is nested too deeply. Split it into steps.");
        }
        if (kind.equals("Out of Memory")) {
            return outOfMemory(failure, text);
        }
        if (kind.equals("IO") || limits.folders().stream().anyMatch(folder -> text.contains(folder.toString()))) {
            onFileError.accept(text);
            return text.contains("No space left")
                    ? ErrorCode.STORAGE.causedBy(failure, "The backend's disk is full. Free some space.")
                    : ErrorCode.BACKEND_FAILED.causedBy(failure, "A file is missing or corrupt on the backend");
        }
        String line =
                GENERATED_NAME.matcher(text.lines().findFirst().orElse("")).replaceFirst("");
        if (line.startsWith("More than one row returned by a subquery")) {
            return ErrorCode.SUBQUERY_ROWS.causedBy(failure, "Subquery returns more than 1 row");
        }
        return switch (kind) {
            case "INTERRUPT", "Interrupt" -> interrupted();
            case "Out of Range" -> ErrorCode.OUT_OF_RANGE.causedBy(failure, "Value is out of range: %s", line);
            case "Conversion" ->
                (OUT_OF_RANGE.matcher(line).find() ? ErrorCode.OUT_OF_RANGE : ErrorCode.BAD_VALUE)
                        .causedBy(failure, "%s", line);
            case "Invalid Input", "Divide by Zero" -> ErrorCode.INVALID.causedBy(failure, "%s", line);
            case "Not implemented" -> ErrorCode.UNSUPPORTED.causedBy(failure, "This query is not supported: %s", line);
            default -> internal(failure, kind);
        };
    }

    private TagusException outOfMemory(Exception failure, String text) {
        if (text.contains("max_temp_directory_size")) {
            return ErrorCode.LIMIT_EXCEEDED.causedBy(
                    failure, "The query ran out of memory, and then of disk space to spill to. Free some space.");
        }
        return ErrorCode.LIMIT_EXCEEDED.causedBy(
                failure,
                "The query ran out of memory: the limit is %s MB. Make it read less at once, or raise %s.",
                limits.memoryMegabytes(),
                limits.memorySetting());
    }

    static TagusException stopped() {
        return ErrorCode.BACKEND_FAILED.error("The backend is stopped");
    }

    static TagusException interrupted() {
        return ErrorCode.INTERRUPTED.error("Query execution was interrupted");
    }

    /** These errors quote generated SQL, so their text stays in the cause, which is logged. */
    private static TagusException internal(Exception failure, String kind) {
        return ErrorCode.INTERNAL.causedBy(
                failure, "The execution engine failed on this query (%s error). The server log has the details.", kind);
    }
}
