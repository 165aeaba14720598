package io.tagus.fe.planner.scan;

/** What a query read of a stream. The planner only carries it to the write that consumes it. Equal reads count once. */
public interface StreamRead {}
