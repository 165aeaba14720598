package io.tagus.fe.server.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/** A client that sends exactly the packets that a test asks for, and checks the numbering of those it gets. */
final class RawClient implements AutoCloseable {
    static final int QUERY = 0x03;
    static final int PING = 0x0E;
    static final int USUAL_CAPABILITIES = Capabilities.PROTOCOL_41
            | Capabilities.SECURE_CONNECTION
            | Capabilities.PLUGIN_AUTH
            | Capabilities.LOCAL_FILES
            | Capabilities.MULTI_STATEMENTS;

    private final Socket socket = new Socket();
    private final InputStream in;
    private final ByteBuf greeting;
    private int sequence;

    /** Connects, and reads the greeting. */
    RawClient(int port) throws IOException {
        socket.setReceiveBufferSize(64 << 10);
        socket.setSoTimeout(120_000);
        socket.setTcpNoDelay(true);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        in = new BufferedInputStream(socket.getInputStream());
        greeting = read();
    }

    static RawClient root(int port) throws IOException {
        RawClient client = new RawClient(port);
        assertThat(describe(client.login("root", new byte[0], "caching_sha2_password")))
                .isEqualTo("OK");
        return client;
    }

    /** {@code OK}, {@code EOF}, {@code 1064 #42000message}, or else the packet as text. */
    static String describe(ByteBuf packet) {
        return switch (packet.getUnsignedByte(0)) {
            case 0 -> "OK";
            case 0xFE -> packet.readableBytes() < 9 ? "EOF" : packet.toString(UTF_8);
            case 0xFF -> packet.getUnsignedShortLE(1) + " " + packet.toString(3, packet.readableBytes() - 3, UTF_8);
            default -> packet.toString(UTF_8);
        };
    }

    /** The status flags of an EOF, or of an OK for fewer than 251 rows. */
    static int status(ByteBuf packet) {
        return packet.getUnsignedShortLE(3);
    }

    static ByteBuf text(String text) {
        return Unpooled.buffer().writeBytes(text.getBytes(UTF_8));
    }

    ByteBuf greeting() {
        return greeting;
    }

    long connectionId() {
        return greeting.getUnsignedIntLE(greeting.bytesBefore((byte) 0) + 1);
    }

    ByteBuf login(String user, byte[] proof, String plugin) throws IOException {
        ByteBuf packet = Unpooled.buffer().writeIntLE(USUAL_CAPABILITIES).writeZero(28);
        packet.writeBytes(text(user + "\0")).writeByte(proof.length).writeBytes(proof);
        send(packet.writeBytes(text(plugin + "\0")));
        return read();
    }

    /** Starts a command, without waiting for its answer. */
    void start(int command, ByteBuf arguments) throws IOException {
        sequence = 0;
        send(Unpooled.buffer().writeByte(command).writeBytes(arguments));
    }

    /** The first packet of the answer. */
    ByteBuf command(int command, ByteBuf arguments) throws IOException {
        start(command, arguments);
        return read();
    }

    ByteBuf query(String sql) throws IOException {
        return command(QUERY, text(sql));
    }

    String ping() throws IOException {
        return describe(command(PING, text("")));
    }

    /** The packets before the next EOF. */
    List<ByteBuf> readUntilEof() throws IOException {
        List<ByteBuf> packets = new ArrayList<>();
        for (ByteBuf packet = read(); !describe(packet).equals("EOF"); packet = read()) {
            packets.add(packet);
        }
        return packets;
    }

    void send(ByteBuf payload) throws IOException {
        int length;
        do {
            length = Math.min(payload.readableBytes(), Packet.FULL_FRAME_BYTES);
            sendBytes(Unpooled.buffer()
                    .writeMediumLE(length)
                    .writeByte(sequence++)
                    .writeBytes(payload, length));
        } while (length == Packet.FULL_FRAME_BYTES);
    }

    void sendBytes(ByteBuf bytes) throws IOException {
        socket.getOutputStream().write(ByteBufUtil.getBytes(bytes));
    }

    ByteBuf read() throws IOException {
        ByteBuf payload = Unpooled.buffer();
        int length;
        do {
            ByteBuf header = Unpooled.wrappedBuffer(in.readNBytes(Packet.HEADER_BYTES));
            if (header.readableBytes() < Packet.HEADER_BYTES) {
                throw new EOFException("The server has closed the connection");
            }
            length = header.readUnsignedMediumLE();
            assertThat(header.readByte()).as("sequence number").isEqualTo((byte) sequence++);
            payload.writeBytes(in.readNBytes(length));
        } while (length == Packet.FULL_FRAME_BYTES);
        return payload;
    }

    /** Waits for the server to send something or to close, and tells which. */
    boolean isClosedByServer() throws IOException {
        return in.read() < 0;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
