package io.tagus.fe.planner.delta;

/** Thrown where a change may bear on any row: there is no key by which to narrow the work, or narrowing would take too large a plan. */
final class Unbounded extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Unbounded() {
        super(null, null, false, false);
    }
}
