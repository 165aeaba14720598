/** The TPC-DS queries, checked against DuckDB. */
package io.tagus.benchmark.tpcds;
