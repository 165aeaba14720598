/** What operators and their programs watch a server by: the audit log, metrics and health. */
@NullMarked
package io.tagus.fe.server.watch;

import org.jspecify.annotations.NullMarked;
