package io.tagus.fe.server.mysql;

import io.netty.util.NetUtil;
import io.tagus.common.ErrorCode;
import java.time.Duration;

/** Both directions of a connection, with packets numbered in step. */
record Link(Wire wire, PacketWriter writer, Replies replies) {
    static Link over(Wire wire) {
        PacketWriter writer = new PacketWriter(wire);
        return new Link(wire, writer, new Replies(writer));
    }

    String host() {
        return NetUtil.toAddressString(wire.peer().getAddress());
    }

    /** Sends what is pending, and waits for the client's next packet. */
    Packet exchange(Duration timeout) throws ConnectionClosed {
        writer.flush();
        return read(timeout, Wire.UNCANCELLABLE);
    }

    Packet read(Duration timeout, Runnable checkCancelled) throws ConnectionClosed {
        Packet packet = wire.read(timeout, checkCancelled);
        writer.answer(packet);
        if (packet.tooLarge()) {
            throw ErrorCode.PACKET_TOO_LARGE.error(
                    "Got a packet bigger than 'max_allowed_packet' (%s bytes). Send less at a time.",
                    wire.packetLimit());
        }
        return packet;
    }

    /** Adds a row to what is pending, and waits for the client if that is much. */
    void sendRow(RowEncoder row, Duration timeout, Runnable checkCancelled) throws ConnectionClosed {
        row.moveTo(writer.begin());
        writer.end();
        if (writer.isFull()) {
            push(timeout, checkCancelled);
        }
    }

    /** Sends what is pending, and waits until the client has taken most of it. */
    void push(Duration timeout, Runnable checkCancelled) throws ConnectionClosed {
        writer.flush();
        wire.awaitWritable(timeout, checkCancelled);
    }
}
