/** Plans queries against the cluster as it is, and runs them. */
package io.tagus.fe.engine.query;
