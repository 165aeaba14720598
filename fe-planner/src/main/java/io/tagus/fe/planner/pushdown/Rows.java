package io.tagus.fe.planner.pushdown;

import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;

/**
 * An operator's rows, spread or on the root.
 *
 * @param rel yields them. If they are spread, it holds no {@link Gather}
 * @param whole yields them on a single backend that reads all of their tablets
 */
record Rows(RelNode rel, RelNode whole, Reads reads, List<HashKey> keys) {

    static Rows spread(RelNode rel, Reads reads, List<HashKey> keys) {
        return new Rows(rel, rel, reads, keys);
    }

    static Rows onRoot(RelNode rel, RelNode whole) {
        return new Rows(rel, whole, Reads.NONE, List.of());
    }

    boolean isSpread() {
        return !reads.spread().isEmpty();
    }

    int width() {
        return rel.getRowType().getFieldCount();
    }

    /** Some of these spread rows, as the filter picks them. */
    Rows filtered(RelNode filter) {
        return spread(filter, reads, keys);
    }

    /** @param places gives each column's new place, or -1 if it is gone */
    List<HashKey> keysMoved(IntUnaryOperator places) {
        return keys.stream().flatMap(key -> key.moved(places).stream()).toList();
    }

    /** The rows on the root. */
    RelNode gathered() {
        return isSpread() ? gather(rel) : rel;
    }

    /** A last projection drops no row, so it is left to the root, which may need its values for fewer. */
    private RelNode gather(RelNode node) {
        return node instanceof Project project
                ? project.copy(project.getTraitSet(), List.of(gather(project.getInput())))
                : new Gather(node, reads);
    }
}
