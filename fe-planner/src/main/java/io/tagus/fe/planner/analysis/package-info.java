/**
 * Turns parsed queries into relational algebra.
 *
 * <p>The work is split with Calcite. This package resolves names and function calls, because the dialect's rules for
 * them are not the standard's, and joins the query blocks together. Each SELECT then goes to Calcite's validator and
 * converter alone, as a block over one table with generated names, in which every scalar operation is opaque. Calcite
 * checks grouping, aggregates and windows, and builds their operators. It coerces nothing, folds nothing, and never
 * sees a correlation.
 */
package io.tagus.fe.planner.analysis;
