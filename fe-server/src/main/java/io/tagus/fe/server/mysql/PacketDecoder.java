package io.tagus.fe.server.mysql;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.List;
import java.util.function.IntSupplier;

/**
 * Joins frames into {@link Packet}s. Memory follows the bytes that have arrived, not the length that a header claims.
 * A packet over the limit is read to its end and dropped, because a client hears no error while it is still sending.
 */
final class PacketDecoder extends ByteToMessageDecoder {
    private static final int BETWEEN = -1;

    private final IntSupplier limit;
    private ByteBuf payload = Unpooled.buffer(0);
    private long claimedBytes;
    private int missingBytes = BETWEEN;
    private int firstSequence = BETWEEN;
    private int lastSequence;
    private boolean lastFrame;
    private boolean tooLarge;

    PacketDecoder(IntSupplier limit) {
        this.limit = limit;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        if (missingBytes == BETWEEN) {
            if (in.readableBytes() < Packet.HEADER_BYTES) {
                return;
            }
            readHeader(in);
        }
        int count = Math.min(missingBytes, in.readableBytes());
        if (tooLarge) {
            in.skipBytes(count);
        } else {
            payload.writeBytes(in, count);
        }
        missingBytes -= count;
        if (missingBytes == 0) {
            missingBytes = BETWEEN;
            if (lastFrame) {
                out.add(finish());
            }
        }
    }

    private void readHeader(ByteBuf in) {
        missingBytes = in.readUnsignedMediumLE();
        lastSequence = in.readUnsignedByte();
        lastFrame = missingBytes < Packet.FULL_FRAME_BYTES;
        if (firstSequence == BETWEEN) {
            firstSequence = lastSequence;
        }
        claimedBytes += missingBytes;
        if (claimedBytes > limit.getAsInt()) {
            tooLarge = true;
            payload = Unpooled.EMPTY_BUFFER;
        }
    }

    private Packet finish() {
        Packet packet = new Packet(payload, firstSequence, lastSequence, tooLarge);
        payload = Unpooled.buffer(0);
        claimedBytes = 0;
        firstSequence = BETWEEN;
        tooLarge = false;
        return packet;
    }
}
