package io.tagus.fe.engine.session;

/** A row of SHOW WARNINGS. */
public record Warning(String level, int code, String message) {
    public static final String WARNING = "Warning";
    public static final String ERROR = "Error";
}
