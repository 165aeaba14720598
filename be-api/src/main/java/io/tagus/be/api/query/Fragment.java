package io.tagus.be.api.query;

import io.tagus.common.type.ColumnType;
import java.util.List;
import java.util.Map;

/**
 * The part of a query that one backend runs.
 *
 * @param sql one DuckDB SELECT made by the planner, never by a user. It may start with WITH. It reads each input, any
 *     number of times, as a table of the input's name with the columns {@code c0, c1, ...}
 * @param inputs by generated name
 * @param columns the types of the result's columns, which the SELECT yields as {@link DuckDbSql#type} maps them
 */
public record Fragment(String sql, Map<String, Input> inputs, List<ColumnType> columns) {}
