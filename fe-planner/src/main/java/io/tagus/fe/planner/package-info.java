/**
 * Plans a query in four steps: resolve its names and check rights, prune its scans, choose backends, and emit a
 * fragment for each. {@link io.tagus.fe.planner.Planner} is the way in.
 */
package io.tagus.fe.planner;
