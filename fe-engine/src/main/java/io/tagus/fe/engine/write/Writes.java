package io.tagus.fe.engine.write;

/** Starts transactions. */
public final class Writes {}
