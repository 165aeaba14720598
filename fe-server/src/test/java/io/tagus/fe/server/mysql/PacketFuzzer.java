package io.tagus.fe.server.mysql;

import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.parser.SqlParser;
import java.util.function.Consumer;

/** Any bytes are cut into packets, and each is read as a login, as long data and as an execution. Only a client's error may come of it. */
public final class PacketFuzzer {
    private static final String STATEMENT = "INSERT INTO t SELECT ?, ? LIMIT ?";

    private PacketFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        EmbeddedChannel channel = new EmbeddedChannel(new PacketDecoder(() -> 1024));
        channel.writeInbound(Unpooled.wrappedBuffer(input));
        PreparedStatements prepared = new PreparedStatements(1, 1024);
        prepared.add(STATEMENT, 3);
        for (Packet packet = channel.readInbound(); packet != null; packet = channel.readInbound()) {
            read(packet, LoginRequest::ofHandshake);
            read(packet, in -> LoginRequest.ofChangeUser(in, new Capabilities(Capabilities.OFFERED)));
            read(packet, in -> {
                if (in.u8() == 0) {
                    prepared.addLongData(in.unsigned(4), in.u16(), in.rest());
                } else {
                    new SqlParser().parse(STATEMENT, prepared.bind(in).values());
                }
            });
        }
        channel.finishAndReleaseAll();
    }

    private static void read(Packet packet, Consumer<PayloadReader> reader) {
        try {
            reader.accept(new PayloadReader(packet.payload().duplicate()));
        } catch (TagusException e) {
            if (e.code().kind() != ErrorCode.Kind.USER) {
                throw e;
            }
        }
    }
}
