/** The HTTP port, which serves Stream Load, the console, metrics and health. */
package io.tagus.fe.server.http;
