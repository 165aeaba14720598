/** Maps column types and values to those of Calcite, and sets Calcite up for the dialect. */
package io.tagus.fe.planner.types;
