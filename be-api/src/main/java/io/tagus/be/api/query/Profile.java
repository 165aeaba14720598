package io.tagus.be.api.query;

import java.util.List;

/**
 * What one operator did while a fragment ran. It holds no SQL and no path.
 *
 * @param operator DuckDB's name for it, in words
 * @param tabletId for a scan of a table, one of the tablets that it was given; otherwise 0
 * @param rows how many it yielded
 * @param nanos its own time, on all threads together
 */
public record Profile(String operator, long tabletId, long rows, long nanos, List<Profile> inputs) {}
