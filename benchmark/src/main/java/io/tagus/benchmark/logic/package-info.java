/** SQLite's sql-logic-test corpus, run over JDBC. */
package io.tagus.benchmark.logic;
