package io.tagus.fe.server.mysql;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import java.nio.charset.StandardCharsets;

/** Reads the fields of a client's packet. A packet that ends too soon is an error for the client, not a bug. */
final class PayloadReader {
    private final ByteBuf bytes;

    PayloadReader(ByteBuf bytes) {
        this.bytes = bytes;
    }

    static TagusException malformed(String why) {
        return ErrorCode.WRONG_ARGUMENTS.error("Malformed packet: %s", why);
    }

    /** Decodes strictly: replacing bad bytes would change what the client stores. */
    static String utf8(ByteBuf text) {
        String decoded = text.toString(StandardCharsets.UTF_8);
        if (decoded.indexOf('\uFFFD') >= 0 && !ByteBufUtil.isText(text, StandardCharsets.UTF_8)) {
            throw ErrorCode.BAD_VALUE.error(
                    "The client sent text that is not valid UTF-8. Set its character set to utf8mb4.");
        }
        return decoded;
    }

    boolean hasMore() {
        return bytes.isReadable();
    }

    int u8() {
        return (int) unsigned(1);
    }

    int u16() {
        return (int) unsigned(2);
    }

    /** Little-endian. Eight bytes may come out negative. */
    long unsigned(int width) {
        need(width);
        long value = 0;
        for (int i = 0; i < width; i++) {
            value |= (long) bytes.readUnsignedByte() << (Byte.SIZE * i);
        }
        return value;
    }

    long signed(int width) {
        int unused = Long.SIZE - Byte.SIZE * width;
        return (unsigned(width) << unused) >> unused;
    }

    ByteBuf bytes(long count) {
        need(count);
        return bytes.readSlice((int) count);
    }

    ByteBuf lengthEncodedBytes() {
        int first = u8();
        return bytes(
                switch (first) {
                    case 0xFC -> unsigned(2);
                    case 0xFD -> unsigned(3);
                    case 0xFE -> unsigned(8);
                    default -> first;
                });
    }

    /** Up to a NUL, or to the end of the packet. */
    ByteBuf terminatedBytes() {
        int length = bytes.bytesBefore((byte) 0);
        if (length < 0) {
            return rest();
        }
        ByteBuf value = bytes(length);
        bytes.skipBytes(1);
        return value;
    }

    String terminatedText() {
        return utf8(terminatedBytes());
    }

    ByteBuf rest() {
        return bytes(bytes.readableBytes());
    }

    String restAsText() {
        return utf8(rest());
    }

    private void need(long count) {
        if (count < 0 || count > bytes.readableBytes()) {
            throw malformed("it ends in the middle of a field");
        }
    }
}
