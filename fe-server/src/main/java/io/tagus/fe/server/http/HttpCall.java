package io.tagus.fe.server.http;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.NetUtil;
import io.tagus.fe.engine.session.Client;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.SystemVariables;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/** One connection's request and reply. To the engine it is a client whose file is the request's body. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel, and that ends the load.
final class HttpCall extends SimpleChannelInboundHandler<HttpObject> implements Client {
    private static final Logger LOG = LogManager.getLogger(HttpCall.class);
    /** Closing with bytes unread would reset the connection, and the client could lose the reply. */
    private static final long LINGER_SECONDS = 30;

    private final SocketChannel channel;
    private final InetSocketAddress peer;
    private final Consumer<HttpCall> onRequest;
    private final Future<?> headerDeadline;
    private final RequestBody body;
    private volatile @Nullable HttpRequest request;
    private volatile boolean discarding;

    HttpCall(SocketChannel channel, Duration headerTimeout, Consumer<HttpCall> onRequest) {
        this.channel = channel;
        this.peer = channel.remoteAddress();
        this.onRequest = onRequest;
        this.body = new RequestBody(channel::read);
        this.headerDeadline =
                channel.eventLoop().schedule(() -> channel.close(), headerTimeout.toMillis(), TimeUnit.MILLISECONDS);
    }

    HttpRequest request() {
        return Objects.requireNonNull(request);
    }

    long bytesRead() {
        return body.bytesRead();
    }

    /** The host and port as the client knows them. */
    String authority() {
        String host = request().headers().get(HttpHeaderNames.HOST, "");
        return host.matches("[\\w.:\\[\\]-]+") ? host : NetUtil.toSocketAddressString(channel.localAddress());
    }

    boolean isEncrypted() {
        return channel.pipeline().get(SslHandler.class) != null;
    }

    /** The start of a URL by which the client may come again. */
    String scheme() {
        return isEncrypted() ? "https://" : "http://";
    }

    void onDisconnect(Runnable action) {
        channel.closeFuture().addListener(closed -> action.run());
    }

    @Override
    public String host() {
        return NetUtil.toAddressString(peer.getAddress());
    }

    @Override
    public int port() {
        return peer.getPort();
    }

    @Override
    public InputStream requestLocalFile(String name, Execution execution) {
        if (HttpUtil.is100ContinueExpected(request())) {
            channel.writeAndFlush(new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
        }
        return body.open(
                execution.session().variables().seconds(SystemVariables.NET_READ_TIMEOUT), execution::checkCancelled);
    }

    @Override
    public void disconnect() {
        channel.close();
    }

    void refuse(HttpResponseStatus status, String message) {
        refuse(status, message, Map.of());
    }

    void refuse(HttpResponseStatus status, String message, Map<String, String> headers) {
        reply(
                status,
                JsonNodeFactory.instance
                        .objectNode()
                        .put("TxnId", -1)
                        .put("Status", "Fail")
                        .put("Message", message),
                headers);
    }

    void reply(HttpResponseStatus status, ObjectNode json, Map<String, String> headers) {
        reply(status, "application/json", json.toPrettyString() + "\n", headers);
    }

    void reply(HttpResponseStatus status, String type, String text, Map<String, String> headers) {
        FullHttpResponse response = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, status, Unpooled.copiedBuffer(text, StandardCharsets.UTF_8));
        response.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, type + "; charset=utf-8")
                .set(HttpHeaderNames.CONNECTION, "close")
                .setInt(HttpHeaderNames.CONTENT_LENGTH, response.content().readableBytes());
        headers.forEach(response.headers()::set);
        discarding = true;
        channel.writeAndFlush(response).addListener(sent -> {
            channel.shutdownOutput();
            channel.config().setAutoRead(true);
            Future<?> linger = channel.eventLoop().schedule(() -> channel.close(), LINGER_SECONDS, TimeUnit.SECONDS);
            onDisconnect(() -> linger.cancel(false));
        });
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        context.read();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
        if (discarding) {
            return;
        }
        if (message.decoderResult().isFailure()) {
            if (request == null) {
                refuse(
                        HttpResponseStatus.BAD_REQUEST,
                        "The request is not valid HTTP, or its headers are over 256 KB. This is the HTTP port.");
            }
            body.cutShort();
        } else if (message instanceof HttpRequest head) {
            headerDeadline.cancel(false);
            request = head;
            onRequest.accept(this);
        } else if (message instanceof HttpContent content) {
            body.add(ByteBufUtil.getBytes(content.content()));
            if (content instanceof LastHttpContent) {
                body.end();
                // Reading on is how a client that leaves is noticed.
                discarding = true;
                channel.config().setAutoRead(true);
            }
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        headerDeadline.cancel(false);
        body.cutShort();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        LOG.debug("The HTTP connection from {} failed", peer, cause);
        context.close();
    }
}
