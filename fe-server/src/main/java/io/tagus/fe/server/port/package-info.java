/** What the frontend's ports have in common. */
@NullMarked
package io.tagus.fe.server.port;

import org.jspecify.annotations.NullMarked;
