package io.tagus.fe.engine.query;

/** Plans and runs queries. */
public final class Queries {}
