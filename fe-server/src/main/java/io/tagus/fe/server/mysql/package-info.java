/**
 * The MySQL client/server protocol. Netty's event loop only moves bytes, through {@code Wire}; each connection has a
 * thread that reads its commands, runs them, and waits whenever the client is slower than the query.
 */
package io.tagus.fe.server.mysql;
