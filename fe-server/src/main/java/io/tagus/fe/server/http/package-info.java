/** The HTTP port, which serves Stream Load. */
package io.tagus.fe.server.http;
