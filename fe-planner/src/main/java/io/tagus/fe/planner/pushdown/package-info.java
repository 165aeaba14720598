/**
 * Moves the operators of a query that spans backends to where the tablets are.
 *
 * <p>Rows are <em>spread</em> if running their operators on each backend, over that backend's tablets alone, yields
 * each of them exactly once. A scan's rows are spread. Each rule says when an operator keeps them so, and a
 * {@link io.tagus.fe.planner.pushdown.Gather} brings them to the root where none does.
 */
package io.tagus.fe.planner.pushdown;
