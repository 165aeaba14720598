/** Writes plans as EXPLAIN shows them. */
package io.tagus.fe.planner.explain;
