package io.tagus.common;

import org.jspecify.annotations.Nullable;

/** Every error that a client can see, with its MySQL number and SQLSTATE. */
public enum ErrorCode {
    DATABASE_EXISTS(1007, "HY000", Kind.USER),
    CANNOT_DROP_DATABASE(1008, "HY000", Kind.USER),
    TOO_MANY_CONNECTIONS(1040, "08004", Kind.RESOURCE),
    BAD_HANDSHAKE(1043, "08S01", Kind.USER),
    DATABASE_ACCESS_DENIED(1044, "42000", Kind.USER),
    LOGIN_REFUSED(1045, "28000", Kind.USER),
    NO_DATABASE_SELECTED(1046, "3D000", Kind.USER),
    UNKNOWN_COMMAND(1047, "08S01", Kind.USER),
    NULL_NOT_ALLOWED(1048, "23000", Kind.USER),
    UNKNOWN_DATABASE(1049, "42000", Kind.USER),
    TABLE_EXISTS(1050, "42S01", Kind.USER),
    CANNOT_DROP_TABLE(1051, "42S02", Kind.USER),
    AMBIGUOUS_COLUMN(1052, "23000", Kind.USER),
    UNKNOWN_COLUMN(1054, "42S22", Kind.USER),
    NOT_GROUPED(1055, "42000", Kind.USER),
    DUPLICATE_COLUMN(1060, "42S21", Kind.USER),
    SYNTAX(1064, "42000", Kind.USER),
    UNKNOWN_THREAD(1094, "HY000", Kind.USER),
    /** A statement that is well formed but breaks a rule. */
    INVALID(1105, "HY000", Kind.USER),
    /** Another statement changed what this one depended on; running it again may succeed. */
    CONFLICT(1105, "HY000", Kind.USER),
    CHANGELOG_EXPIRED(1105, "HY000", Kind.USER),
    /** Too few backends or replicas can do the work. */
    UNAVAILABLE(1105, "HY000", Kind.RESOURCE),
    /** A backend failed, or lacks a file; another replica may still answer. */
    BACKEND_FAILED(1105, "HY000", Kind.RESOURCE),
    LIMIT_EXCEEDED(1105, "HY000", Kind.RESOURCE),
    /** A data folder or the catalog cannot be read or written. */
    STORAGE(1105, "HY000", Kind.RESOURCE),
    /** A repository is down, or an object in it is missing or damaged. */
    REPOSITORY(1105, "HY000", Kind.RESOURCE),
    INTERNAL(1105, "HY000", Kind.INTERNAL),
    VALUE_COUNT(1136, "21S01", Kind.USER),
    TABLE_ACCESS_DENIED(1142, "42000", Kind.USER),
    NO_SUCH_TABLE(1146, "42S02", Kind.USER),
    PACKET_TOO_LARGE(1153, "08S01", Kind.USER),
    UNKNOWN_VARIABLE(1193, "HY000", Kind.USER),
    WRONG_ARGUMENTS(1210, "HY000", Kind.USER),
    ACCESS_DENIED(1227, "42000", Kind.USER),
    BAD_VARIABLE_VALUE(1231, "42000", Kind.USER),
    UNSUPPORTED(1235, "42000", Kind.USER),
    SUBQUERY_ROWS(1242, "21000", Kind.USER),
    UNKNOWN_STATEMENT(1243, "HY000", Kind.USER),
    OUT_OF_RANGE(1264, "22003", Kind.USER),
    UNKNOWN_TIME_ZONE(1298, "HY000", Kind.USER),
    UNKNOWN_FUNCTION(1305, "42000", Kind.USER),
    UNKNOWN_SAVEPOINT(1305, "42000", Kind.USER),
    INTERRUPTED(1317, "70100", Kind.USER),
    BAD_VALUE(1366, "HY000", Kind.USER),
    TOO_LONG(1406, "22001", Kind.USER),
    INSECURE_TRANSPORT(3159, "HY000", Kind.USER);

    /** Whose fault an error is. Only internal errors are logged with a stack trace. */
    public enum Kind {
        USER,
        RESOURCE,
        INTERNAL
    }

    private final int number;
    private final String sqlState;
    private final Kind kind;

    ErrorCode(int number, String sqlState, Kind kind) {
        this.number = number;
        this.sqlState = sqlState;
        this.kind = kind;
    }

    public int number() {
        return number;
    }

    public String sqlState() {
        return sqlState;
    }

    public Kind kind() {
        return kind;
    }

    /** Builds the exception. Users' text belongs in the arguments, never in the format. */
    @SuppressWarnings("AnnotateFormatMethod")
    public TagusException error(String format, @Nullable Object... arguments) {
        return new TagusException(this, format.formatted(arguments), null);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    public TagusException causedBy(Throwable cause, String format, @Nullable Object... arguments) {
        return new TagusException(this, format.formatted(arguments), cause);
    }

    /** Whether a user who is logged in lacks a right. */
    public boolean isDenial() {
        return this == ACCESS_DENIED || this == DATABASE_ACCESS_DENIED || this == TABLE_ACCESS_DENIED;
    }
}
