package io.tagus.fe.engine.session;

/** A row of SHOW WARNINGS. */
public record Warning(String level, int code, String message) {}
