/**
 * Narrows each scan to the partitions, tablets, rows and columns that can affect the query's answer.
 *
 * <p>No operator is moved or removed, and every filter stays where it is. So an estimate may keep too much, and what
 * is not understood here is simply kept.
 */
package io.tagus.fe.planner.prune;
