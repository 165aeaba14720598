/** Writes relational algebra as SQL for DuckDB. Names are generated, and user text appears only in literals. */
package io.tagus.fe.planner.emit;
