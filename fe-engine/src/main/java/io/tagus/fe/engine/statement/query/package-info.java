/** SELECT and EXPLAIN. */
package io.tagus.fe.engine.statement.query;
