package io.tagus.fe.server.mysql;

import io.netty.buffer.ByteBuf;

/**
 * One message of a client, joined from its frames.
 *
 * @param payload on the heap and not pooled, so it needs no release
 * @param tooLarge whether it passed the limit, in which case the payload was thrown away
 */
record Packet(ByteBuf payload, int firstSequence, int lastSequence, boolean tooLarge) {
    static final int HEADER_BYTES = 4;
    /** A frame of exactly this size is followed by another of the same packet. */
    static final int FULL_FRAME_BYTES = 0xFF_FFFF;
}
