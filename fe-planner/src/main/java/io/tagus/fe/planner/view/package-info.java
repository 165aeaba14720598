/** What a materialized view needs of the planner besides deltas: which partitions it follows, and its stored rows. */
package io.tagus.fe.planner.view;
