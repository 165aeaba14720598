/** The operators, conversions and functions of the dialect: their types, and their forms in the SQL of DuckDB. */
package io.tagus.fe.planner.function;
