package io.tagus.fe.server.mysql;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;

/** Builds packets in one reused buffer, numbers them, and sends many in one write. */
final class PacketWriter {
    private static final int BATCH_BYTES = 128 << 10;
    private static final int FIRST_CAPACITY = 1 << 10;

    private final Wire wire;
    private ByteBuf buffer = Unpooled.buffer(FIRST_CAPACITY);
    /** Where the finished packets end. What lies beyond is a packet being built, or one abandoned by an error. */
    private int finished;

    private int sequence;

    PacketWriter(Wire wire) {
        this.wire = wire;
    }

    static void writeLength(ByteBuf out, long value) {
        if (value < 0xFB) {
            out.writeByte((int) value);
        } else if (value < 1 << 16) {
            out.writeByte(0xFC).writeShortLE((int) value);
        } else if (value < 1 << 24) {
            out.writeByte(0xFD).writeMediumLE((int) value);
        } else {
            out.writeByte(0xFE).writeLongLE(value);
        }
    }

    /** Writes text after its length. */
    static void writeText(ByteBuf out, String text) {
        int length = ByteBufUtil.utf8Bytes(text);
        writeLength(out, length);
        ByteBufUtil.reserveAndWriteUtf8(out, text, length);
    }

    static void writeTerminated(ByteBuf out, String text) {
        ByteBufUtil.writeUtf8(out, text);
        out.writeByte(0);
    }

    /** Numbers the next packet as the answer to this one. */
    void answer(Packet packet) {
        sequence = packet.lastSequence() + 1;
    }

    /** Starts a packet. The caller appends its payload to the buffer, and calls {@link #end}. */
    ByteBuf begin() {
        return buffer.writerIndex(finished).writeInt(0);
    }

    void end() {
        int length = buffer.writerIndex() - finished - Packet.HEADER_BYTES;
        if (length < Packet.FULL_FRAME_BYTES) {
            buffer.setMediumLE(finished, length).setByte(finished + 3, sequence++);
        } else {
            split(length);
        }
        finished = buffer.writerIndex();
    }

    /** Whether enough has gathered to be worth a write. */
    boolean isFull() {
        return finished >= BATCH_BYTES;
    }

    void flush() {
        if (finished > 0) {
            wire.write(buffer.writerIndex(finished));
        }
        finished = 0;
        buffer = buffer.capacity() > 4 * BATCH_BYTES ? Unpooled.buffer(FIRST_CAPACITY) : buffer.clear();
    }

    private void split(int length) {
        ByteBuf payload = Unpooled.wrappedBuffer(ByteBufUtil.getBytes(buffer, finished + Packet.HEADER_BYTES, length));
        buffer.writerIndex(finished);
        int frame;
        do {
            frame = Math.min(payload.readableBytes(), Packet.FULL_FRAME_BYTES);
            buffer.writeMediumLE(frame).writeByte(sequence++).writeBytes(payload, frame);
        } while (frame == Packet.FULL_FRAME_BYTES);
    }
}
