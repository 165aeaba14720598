package io.tagus.fe.server.mysql;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import java.util.List;

/**
 * Turns TLS on if a client's first packet asks for it. The client's handshake follows that packet at once, so this is
 * decided here, before the bytes are read as packets. Either way it then leaves the pipeline.
 */
final class TlsSwitch extends ByteToMessageDecoder {
    /** The start of an answer to the greeting, with no user after it. */
    private static final int REQUEST_BYTES = 32;

    private final SslContext tls;

    TlsSwitch(SslContext tls) {
        this.tls = tls;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        if (in.readableBytes() < Packet.HEADER_BYTES) {
            return;
        }
        if (in.getUnsignedMediumLE(in.readerIndex()) == REQUEST_BYTES) {
            if (in.readableBytes() < Packet.HEADER_BYTES + REQUEST_BYTES) {
                return;
            }
            if (new Capabilities(in.getIntLE(in.readerIndex() + Packet.HEADER_BYTES)).has(Capabilities.SSL)) {
                context.pipeline().addAfter(context.name(), null, tls.newHandler(context.alloc()));
                context.pipeline()
                        .context(SslHandler.class)
                        .fireChannelRead(in.readRetainedSlice(Packet.HEADER_BYTES + REQUEST_BYTES));
            }
        }
        context.pipeline().remove(this);
    }
}
