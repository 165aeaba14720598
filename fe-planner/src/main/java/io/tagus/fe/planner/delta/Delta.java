package io.tagus.fe.planner.delta;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * How an operator's result changes. Each row has the operator's own columns, then the identity by which the view stores
 * it, then the state that the next refresh needs of it, and last a weight: 1 for a row that comes, -1 for one that goes.
 *
 * <p>An identity is the source's key or the group's, column by column. Nothing is hashed or joined into one text, so
 * NULL, the empty text and the boundaries between columns stay apart.
 *
 * @param identity how many columns it has; 0 for rows that never go
 * @param state how many columns it has
 */
record Delta(RelNode rel, Form form, int identity, int state) {
    /** What the weights can be. */
    enum Form {
        /** All are 1. */
        INSERTS,
        /** One identity may come and go any number of times. */
        CHANGES,
        /** One row for each group that changed: its new value, or weight -1 and no value if it is empty now. */
        GROUPS
    }

    /** How many columns the operator itself has. */
    int width() {
        return rel.getRowType().getFieldCount() - identity - state - 1;
    }

    List<RexNode> ownFields() {
        return Rows.fields(rel, 0, width());
    }

    List<RexNode> identityFields() {
        return Rows.fields(rel, width(), identity);
    }

    List<RexNode> stateFields() {
        return Rows.fields(rel, width() + identity, state);
    }

    RexNode weight() {
        return RexInputRef.of(width() + identity + state, rel.getRowType());
    }

    Delta with(RelNode next) {
        return new Delta(next, form, identity, state);
    }
}
