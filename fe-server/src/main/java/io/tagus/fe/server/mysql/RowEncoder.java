package io.tagus.fe.server.mysql;

import io.netty.buffer.ByteBuf;
import io.tagus.be.api.query.ValueSink;

/** Takes the values of one row after another, and makes each a packet's payload. */
interface RowEncoder extends ValueSink {
    /** Appends the row that it has taken, and is then ready for the next. */
    void moveTo(ByteBuf out);
}
