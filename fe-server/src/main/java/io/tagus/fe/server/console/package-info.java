/** The web console: one page, made of what its user's own statements show. */
@NullMarked
package io.tagus.fe.server.console;

import org.jspecify.annotations.NullMarked;
