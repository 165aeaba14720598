package io.tagus.fe.planner.scan;

import io.tagus.be.api.query.Input;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.planner.context.OutputColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows that a statement gives its query under a name of its choice: an uploaded file, or a SHOW statement's rows.
 *
 * @param node the backend that must read the input, or null if any may
 */
public record BoundTable(
        List<OutputColumn> columns, Input input, @Nullable Node node) {}
